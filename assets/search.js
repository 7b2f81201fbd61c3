// Find a place by its name, its code or another name for it, whatever the accents. Best matches first.
(() => {
  const known = new Map();
  const plain = (text) =>
    known.get(text) ?? known.set(text, text.normalize("NFKD").replace(/[\p{M}.'’]/gu, "").toLowerCase().trim()).get(text);

  const rank = ({ label, also = [] }, typed) => {
    const name = plain(label);
    const others = also.map(plain);
    const tests = [
      name === typed || others.includes(typed),
      name.startsWith(typed),
      name.includes(typed),
      others.some((other) => other.startsWith(typed)),
    ];
    return tests.indexOf(true);
  };

  // Mantine forgets its highlighted match if the list opens while the reader is typing, and Enter then does nothing.
  const chooseOnEnter = (event) => {
    if (event.key !== "Enter" || event.isComposing || event.target.id !== "search" || !event.target.value) return;
    const list = document.getElementById(event.target.getAttribute("aria-controls"));
    const match = list?.querySelector("[data-combobox-selected]") ?? list?.querySelector("[role=option]");
    if (!match) return;
    event.stopPropagation();
    match.click();
  };
  addEventListener("keydown", chooseOnEnter, true);

  // The box shows the chosen place's name. Typing replaces it, whether or not the list is open.
  let typing = false;
  const replaceName = ({ target }) => {
    if (target.id === "search" && !typing) target.select();
  };
  addEventListener("input", ({ target }) => (typing = target.id === "search"), true);
  addEventListener("focusout", () => (typing = false), true);
  addEventListener("click", ({ target }) => target.closest?.("[role=option]") && (typing = false), true);
  for (const type of ["focusin", "click", "beforeinput"]) addEventListener(type, replaceName, true);

  window.dashMantineFunctions = {
    findPlaces: ({ options, search, limit }) =>
      options
        .map((option) => [rank(option, plain(search)), option])
        .filter(([order]) => order >= 0)
        .sort(([a], [b]) => a - b)
        .slice(0, limit)
        .map(([, option]) => option),
  };
})();
