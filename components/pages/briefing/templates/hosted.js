// Conveniences of the hosted briefing, which reads in full without them.
(() => {
  const POLL_MS = 1500;
  const FRAME_HEIGHT = 460;
  const root = document.documentElement;
  const $ = (id) => document.getElementById(id);
  root.classList.add("has-script");
  try {
    if (localStorage.theme) root.dataset.theme = localStorage.theme;
  } catch {} // Some browsers refuse storage.

  const switchTheme = () => {
    const shown = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    localStorage.theme = root.dataset.theme = shown === "dark" ? "light" : "dark";
  };

  // On plain HTTP there is no clipboard, so the text is also there to select.
  const copy = async (row) => {
    const field = row.querySelector("input");
    const done = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
    for (const button of document.querySelectorAll(".copyable button")) button.textContent = "Copy";
    if (done) row.querySelector("button").textContent = "Copied";
    else field.select();
  };

  const send = () => {
    for (const field of $("send").querySelectorAll("input")) field.value = new URL(field.value, location.href).href;
    $("send").showModal();
    copy($("send").querySelector(".copyable"));
  };

  const embed = ({ href, title }) => {
    const frame = Object.assign(document.createElement("iframe"), { src: href, title, width: "100%", height: FRAME_HEIGHT });
    frame.style.border = 0;
    $("embed").querySelector("input").value = frame.outerHTML;
    $("embed").showModal();
  };

  // It asks for the same version, so the forecasts that arrive belong to the figures on screen.
  const awaitForecasts = async () => {
    if (!document.querySelector("[data-pending]")) return;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const reply = await fetch(document.querySelector("nav [aria-current]").href).catch(() => null);
    if (reply?.ok) {
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      const changed = page.querySelector("article").outerHTML !== document.querySelector("article").outerHTML;
      if (changed) for (const part of ["article", ".downloads"]) document.querySelector(part).replaceWith(page.querySelector(part));
    }
    awaitForecasts();
  };

  addEventListener("click", (event) => {
    const target = event.target.closest("button, a.embed");
    if (target?.id === "theme") switchTheme();
    else if (target?.id === "copy-link") send();
    else if (target?.closest(".copyable")) copy(target.closest(".copyable"));
    else if (target?.matches("a.embed")) {
      event.preventDefault();
      embed(target);
    }
  });
  addEventListener("DOMContentLoaded", awaitForecasts);
})();
