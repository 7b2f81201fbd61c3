// The headline, and what stands in for a page while its result is being worked out or cannot be.
window.WaveAtlas = window.WaveAtlas || {};
((atlas) => {
  const $ = (id) => document.getElementById(id);

  const button = (id, name) => atlas.element("button", { id, className: "button" }, name);

  const bar = ({ title, fraction }) => {
    const queued = fraction === null;
    const progress = atlas.element("progress", { ariaLabel: title, ...(queued ? {} : { value: fraction }) });
    return [atlas.element("span", {}, queued ? `${title}: waiting for its turn…` : `${title}…`), progress, button("cancel", "Cancel")];
  };

  // A page that fails may hide the controls that made it fail.
  const remedy = () => {
    const { reply, status, params, path } = atlas.state;
    if (status.retry) return button("retry", "Try again");
    if (!["preset", ...(reply?.ownSettings[path] ?? [])].some((name) => name in params)) return "";
    const reset = button("reset", "Return to the standard settings");
    reset.dataset.set = "preset=";
    return reset;
  };

  atlas.showStatus = () => {
    const { reply, status, waiting, path, window } = atlas.state;
    const own = Boolean(reply?.ownLead.includes(path));
    const pending = waiting ?? status?.pending;
    // A page that drew in part keeps its place, and shows the progress of the rest itself.
    const blocked = Boolean(pending && (waiting || !status.partial));
    if (reply) {
      const standIn = status?.problem ? "Nothing to show yet." : "Working it out…";
      $("headline").textContent = own ? (status?.headline ?? standIn) : (atlas.layerHeadline() ?? reply.headlines[window]);
    }
    $("own-standfirst").textContent = status?.standfirst ?? "";
    const lead = $("headline").parentElement;
    if (own) lead.style.minHeight = `${lead.offsetHeight}px`; // It may grow but not shrink, so the slider seldom moves.
    const problem = status?.problem && !$("notices").textContent.includes(status.problem) && status.problem;
    const meter = $("progress").querySelector("progress[value]");
    // The button must stay in place, or it could never be pressed.
    if (blocked && meter?.ariaLabel === pending.title && pending.fraction !== null) meter.value = pending.fraction;
    else if (!(blocked && !meter && pending.fraction === null && $("cancel"))) {
      $("progress").replaceChildren(...(blocked ? bar(pending) : problem ? [problem, remedy()] : []));
    }
    document.body.dataset.page = path;
    for (const chart of document.querySelectorAll(".chart > .dash-graph")) {
      Object.assign(chart, { role: "img", ariaLabel: `Chart: ${atlas.titleOf(chart)}` });
    }
    if (atlas.embedded) atlas.showEmbedded();
    const states = { "own-lead": own, blocked, failed: Boolean(status?.problem), empty: own && !status?.headline };
    for (const [name, on] of Object.entries(states)) document.body.classList.toggle(name, on);
  };
})(window.WaveAtlas);
