// The slider, the buttons and clicks on charts. Each turns into a call of WaveAtlas.go.
window.WaveAtlas = window.WaveAtlas || {};
((atlas) => {
  const PLAY_MS = 600;
  const MANY_WINDOWS = 60; // With more, Play goes twice as fast.
  const $ = (id) => document.getElementById(id);
  const set = (id, props) => window.dash_clientside.set_props(id, props);
  const nothing = (names) => Object.fromEntries(names.map((name) => [name, null]));
  let slider, player, touched, shownPath, shownPlace = null;

  // Mantine's controls also report changes that the server made. Only the reader's own may change the URL.
  const byReader = (control) => {
    const own = touched?.closest?.(`.mantine-${control}-root, .mantine-${control}-dropdown`);
    touched = null;
    return Boolean(own);
  };
  for (const type of ["pointerdown", "click", "keydown", "popstate"]) {
    addEventListener(type, ({ target }) => (touched = target.closest?.("[class*=Select-root], [class*=Select-dropdown]")), true);
  }

  atlas.element = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  atlas.whenDrawn = (id, then, tries = 300) =>
    $(id) ? then() : tries && setTimeout(() => atlas.whenDrawn(id, then, tries - 1), 10);

  // Apply one change such as "place=ESP". A new preset or dataset starts from clean settings.
  const follow = (change, also) => {
    const [[name, value], other] = [change, also].map((each) => each?.split(/=(.*)/s));
    const { params, reply } = atlas.state;
    const resets = {
      place: ["compare"],
      preset: reply?.settings.filter((setting) => setting !== "metric") ?? [],
      data: Object.keys(params),
    };
    if (name === "preset") set("settings", { opened: false });
    if (name === "place" && params.place === value && !other) return;
    atlas.go({ ...nothing(resets[name] ?? []), [name]: value || null, ...(other && { [other[0]]: other[1] || null }) });
  };

  const step = (window) => atlas.go({ date: atlas.state.timeline.ends[window] });

  // Each step waits for the one before to be drawn, so a slow server slows the play and does not leave the panel behind.
  const play = (on) => {
    const wasPlaying = Boolean(player);
    clearTimeout(player);
    player = null;
    const { timeline, window } = atlas.state;
    $("play").setAttribute("aria-pressed", Boolean(on && timeline));
    if (on && timeline) playFrom(window === timeline.ends.length - 1 ? 0 : window + 1, 0);
    else if (wasPlaying) atlas.redraw();
  };

  atlas.pause = () => play(false);

  const playFrom = (window, delay) => {
    const own = (player = setTimeout(async () => {
      const { ends } = atlas.state.timeline;
      const pace = ends.length > MANY_WINDOWS ? PLAY_MS / 2 : PLAY_MS;
      const started = performance.now();
      if (window >= ends.length) return play(false);
      // Another change, such as of the place, takes over the drawing. This step is then tried again.
      const drawn = await atlas.stepTogether(ends[window]);
      if (player === own) playFrom(drawn ? window + 1 : window, pace - (performance.now() - started));
    }, delay));
  };

  const setTheme = (theme) => {
    document.documentElement.dataset.theme = theme;
    set("mantine", { forceColorScheme: theme });
  };

  const switchTheme = () => {
    const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    setTheme(theme);
    atlas.paint();
    atlas.redraw();
    localStorage.theme = theme;
  };

  atlas.buildControls = () => {
    setTheme(document.documentElement.dataset.theme);
    slider = atlas.element("input", { id: "slider", type: "range", min: 0, max: 0, ariaLabel: "Date" });
    slider.oninput = () => {
      play(false);
      if (atlas.state.timeline) step(slider.valueAsNumber);
    };
    $("slider-slot").replaceChildren(slider);
    const buttons = { play: () => play(!player), "copy-link": atlas.copyLink, theme: switchTheme, cancel: atlas.cancel, retry: atlas.retry };
    document.addEventListener("click", (event) => {
      const target = event.target.closest("button, a[data-page], a[data-download]");
      if (target?.dataset.download) return (target.href = atlas.downloadAddress(target.dataset.download));
      if (atlas.embedded && target?.dataset.page !== undefined) {
        return Object.assign(target, { href: atlas.address({ ...atlas.state.params, chart: "" }, target.dataset.page), target: "_blank" });
      }
      if (target?.dataset.set) follow(target.dataset.set, target.dataset.also);
      else if (target?.dataset.menu !== undefined) atlas.openDownloads(target);
      else if (target?.dataset.page !== undefined && !event.metaKey && !event.ctrlKey) {
        event.preventDefault();
        atlas.go({}, target.dataset.page);
      } else buttons[target?.id]?.();
    });
    document.addEventListener("change", ({ target }) => {
      if (target.id === "region") follow(`region=${target.value === atlas.state.timeline.region ? "" : target.value}`);
      if (target.dataset.param) follow(`${target.dataset.param}=${target.value}`);
      if (target.id === "dataset") follow(`data=${target.value}`);
    });
  };

  // Leave room for the longest headline, so that the slider does not move under the reader's finger.
  atlas.fitHeadline = () => {
    const headline = $("headline"), lead = headline.parentElement, shown = headline.textContent;
    lead.style.minHeight = 0;
    if (!atlas.state.reply || atlas.state.reply.ownLead.includes(atlas.state.path)) return;
    headline.textContent = (atlas.layerHeadlines() ?? atlas.state.reply.headlines).reduce((a, b) => (b.length > a.length ? b : a));
    lead.style.minHeight = `${lead.offsetHeight}px`;
    headline.textContent = shown;
  };

  // Bring everything that the browser draws by itself up to date.
  atlas.show = () => {
    const { params, path, reply, timeline } = atlas.state;
    if (!timeline) return;
    const { ends } = timeline;
    const window = params.date ? Math.max(ends.findLastIndex((end) => end <= params.date), 0) : timeline.latest;
    atlas.state.window = window;
    Object.assign(slider, { max: ends.length - 1, ariaValueText: timeline.spans[window] });
    slider.value = window;
    slider.style.setProperty("--done", `${(100 * window) / (ends.length - 1 || 1)}%`);
    $("date").textContent = timeline.dates[window];
    $("date").dataset.whose = timeline.whose;
    if (player && reply.untimed.includes(path)) play(false);
    atlas.showStatus();
    document.body.classList.toggle("untimed", reply.untimed.includes(path));
    for (const link of document.querySelectorAll("nav a")) {
      link.href = atlas.address(params, link.dataset.page);
      link.ariaCurrent = link.dataset.page === path ? "page" : null;
    }
    const current = document.querySelector("nav [aria-current]");
    if (current && path !== shownPath) current.parentElement.scrollLeft = current.offsetLeft - innerWidth / 2 + current.offsetWidth / 2;
    shownPath = path;
    if ($("dataset")) $("dataset").value = params.data ?? "";
    const place = timeline.ids.includes(params.place) ? params.place : null;
    if (place !== shownPlace) set("search", { value: (shownPlace = place) });
    atlas.paint();
  };

  atlas.choosePlace = (place) => {
    if ((place ?? null) === shownPlace) return;
    if (!byReader("Select")) return set("search", { value: shownPlace });
    shownPlace = place ?? null;
    follow(`place=${place ?? ""}`);
    if (place && matchMedia("(pointer: coarse)").matches) document.activeElement.blur();
  };

  atlas.chooseLines = (places) => {
    if (!byReader("MultiSelect")) return;
    const text = places.some((place) => place.includes(",")) ? `${places.join(";")};` : places.join(",");
    follow(`lines=${text || "none"}`);
  };

  atlas.applySettings = (changes) => {
    set("settings", { opened: false });
    atlas.go(changes);
  };

  atlas.click = (click, chart) => {
    const change = click?.points.find((point) => point.customdata)?.customdata;
    if (click) set(chart, { clickData: null }); // So that the same point can be clicked again.
    if (change) follow(change);
  };

  // The date comes along, since the charts always keep it in sight.
  atlas.zoom = (layout) => {
    const edges = [0, 1].map((edge) => layout?.[`xaxis.range[${edge}]`]);
    if (!edges.every(Boolean)) return;
    const [first, last] = edges.map((edge) => String(edge).slice(0, 10));
    const { timeline, window } = atlas.state;
    const shown = timeline.ends[window];
    const inside = timeline.ends.findLast((end) => end <= last) ?? timeline.ends[0];
    atlas.go({ zoom: `${first}..${last}`, date: shown < first || shown > last ? inside : shown });
  };

  // The server has escaped every value in this HTML.
  atlas.showHtml = (html, store) => {
    const slot = $(store.replace(/-html$/, ""));
    const focused = slot.contains(document.activeElement) && document.activeElement.textContent;
    slot.innerHTML = html ?? "";
    [...slot.querySelectorAll("button")].find((button) => button.textContent === focused)?.focus({ preventScroll: true });
  };

  atlas.revealLeaf = (figure) => {
    const [top] = figure.layout.meta?.focus ?? [];
    requestAnimationFrame(() => {
      const viewer = $("tree-viewer");
      const hidden = viewer && (top < viewer.scrollTop + 20 || top > viewer.scrollTop + viewer.clientHeight - 80);
      if (hidden) viewer.scrollTop = top - viewer.clientHeight / 2;
    });
  };
})(window.WaveAtlas);
