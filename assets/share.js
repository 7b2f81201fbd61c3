// Links to send on, embedded charts, and the menu of downloads.
window.WaveAtlas = window.WaveAtlas || {};
((atlas) => {
  const $ = (id) => document.getElementById(id);
  const without = (params, names) => Object.fromEntries(Object.entries(params).filter(([name]) => !names.includes(name)));

  // Every setting that the page uses, the date and the data's version, so that the link never changes its meaning.
  const pinned = (path = atlas.state.path) => {
    const { params, reply, timeline, window } = atlas.state;
    if (!reply) return params;
    const names = [...reply.sharedSettings, ...(reply.ownSettings[path] ?? [])];
    const spelled = Object.entries(reply.pinned).filter(([name]) => names.includes(name));
    return { ...without(params, ["chart"]), date: timeline.ends[window], ...Object.fromEntries(spelled) };
  };

  atlas.downloadAddress = (file) => atlas.address(pinned(), `download/${file}`);

  const dialog = (opener, title, ...children) => {
    const close = atlas.element("button", { className: "close", ariaLabel: "Close", onclick: () => box.close() }, "×");
    const box = atlas.element("dialog", { className: "card", ariaLabel: title }, atlas.element("h2", {}, title), ...children, close);
    box.onclick = ({ clientX: x, clientY: y, target }) => {
      const { left, right, top, bottom } = box.getBoundingClientRect();
      if (target === box && (x < left || x > right || y < top || y > bottom)) box.close();
    };
    box.onclose = () => {
      box.remove();
      opener.focus({ preventScroll: true });
    };
    document.body.append(box);
    box.showModal();
  };

  // On plain HTTP there is no clipboard, so the text is also there to select.
  const copyable = (title, explanation, text) => {
    const field = atlas.element("input", { value: text, readOnly: true, ariaLabel: title, onfocus: () => field.select() });
    const button = atlas.element("button", { className: "button", ariaLive: "polite" }, "Copy");
    button.onclick = async () => {
      const done = await navigator.clipboard?.writeText(text).then(() => true, () => false);
      for (const other of document.querySelectorAll(".copyable button")) other.textContent = "Copy";
      if (done) button.textContent = "Copied";
      else field.focus();
    };
    const words = [atlas.element("h3", {}, title), atlas.element("p", { className: "explain" }, explanation)];
    return atlas.element("div", { className: "copyable" }, ...words, field, button);
  };

  atlas.copyLink = () => {
    const { params } = atlas.state;
    const choices = [
      copyable("This view", "It will show the same date, settings and data, even after an update.", atlas.address(pinned())),
      copyable("Live link", "It will always open on the latest data and date.", atlas.address(without(params, ["date", "version", "zoom"]))),
    ];
    if (params.place) {
      choices.push(copyable("The briefing", "One page in plain words, for a reader with a phone.", atlas.address(pinned("brief"), "brief")));
    }
    choices[0].querySelector("button").autofocus = true;
    dialog($("copy-link"), "Send a link", ...choices);
    choices[0].querySelector("button").click();
  };

  const row = (name, ...controls) => atlas.element("div", { className: "download" }, atlas.element("span", {}, name), ...controls);
  const link = (name, file, what) =>
    atlas.element("a", { className: "button", href: atlas.downloadAddress(file), ariaLabel: `${what}: ${name}` }, name);

  atlas.openDownloads = (opener) => {
    const { path, reply } = atlas.state;
    const chart = opener.dataset.menu;
    const parts = reply.downloads[path].map(({ name, title, table }) =>
      table ? row(title, link("CSV", `${name}.csv`, title), link("Excel", `${name}.xlsx`, title)) : row(title, link("File", name, title)),
    );
    parts.unshift(atlas.element("h3", {}, "The data"));
    parts.push(atlas.element("p", { className: "fine" }, "Each is a plain address that a script can call."));
    if (!chart) return dialog(opener, "Download", ...parts);
    const save = (format) => atlas.element("button", { className: "button", onclick: () => atlas.saveImage($(chart), format) }, format.toUpperCase());
    const height = Math.round(Math.min($(chart).closest(".card").offsetHeight, 760)) + 90;
    const frame = atlas.element("iframe", { src: atlas.address({ ...pinned(), chart: `${path}.${chart}` }, "embed"), title: atlas.titleOf($(chart)), width: "100%", height });
    frame.style.border = 0;
    const embed = copyable("Embed it", "Paste this into a web page.", frame.outerHTML);
    dialog(opener, "Download or embed", row("This chart", save("png"), save("svg")), ...parts, embed);
  };

  atlas.embedded = location.pathname.endsWith("/embed");
  if (atlas.embedded) document.documentElement.classList.add("embed");
  const wanted = () => (atlas.state.params.chart ?? ".map").split(".");
  atlas.embeddedPage = () => (document.querySelector(`nav [data-page="${CSS.escape(wanted()[0])}"]`) ? wanted()[0] : "");

  atlas.showEmbedded = () => {
    const part = $(wanted()[1])?.closest(".chart")?.closest(".card");
    if (part) {
      part.dataset.embedded = "";
      if (!$("open-atlas") && $("credit")) $("credit").after(atlas.element("a", { id: "open-atlas", target: "_blank" }, "Open in Wave Atlas"));
      $("open-atlas")?.setAttribute("href", atlas.address(without(atlas.state.params, ["chart"]), atlas.state.path));
    }
    const missing = atlas.state.status?.shown && !atlas.state.status.pending && (!part || part.hidden);
    if (missing && !$("progress").textContent) $("progress").append("This link has no such chart to show.");
  };
})(window.WaveAtlas);
