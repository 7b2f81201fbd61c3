// The only writer of the URL. Every control calls WaveAtlas.go, and everything on screen follows from there.
window.WaveAtlas = window.WaveAtlas || {};
((atlas) => {
  const SETTLE_MS = 220; // The other charts follow the slider once it rests.
  const REDRAW_ONLY = ["date", "layer", "region", "compare", "reported", "lines", "sort", "line_up", "axis", "span", "split"];
  const PATIENCE_MS = 80;
  const POLL_MS = 500;
  const EAGER_POLL_MS = 150; // for the first seconds of a wait, in which most results arrive
  const EAGER_MS = 3000;
  const narrow = matchMedia("(max-width: 700px)");
  const $ = (id) => document.getElementById(id);
  const set = (id, props) => window.dash_clientside.set_props(id, props);
  const state = (atlas.state = { params: {}, path: null, reply: null, timeline: null, serial: 0, window: 0, drawn: 0 });
  let settling, writing, asking, showing, whenDrawn;
  let scrubbing = false; // whether the last change was of the date alone

  let waitingSince = 0;
  const pollDelay = () => (performance.now() - waitingSince < EAGER_MS ? EAGER_POLL_MS : POLL_MS);

  const context = () => ({
    params: { ...state.params },
    shown: state.shown, // A tab keeps to one version of its data, until the reader asks for the latest.
    theme: document.documentElement.dataset.theme,
    narrow: narrow.matches,
  });

  // An embedded chart is drawn by its own page, under another address.
  const ownPath = (path) => (atlas.embedded ? "embed" : path);

  atlas.address = (params = state.params, path = ownPath(state.path)) => {
    const query = new URLSearchParams(params).toString().replaceAll("%2C", ",");
    return new URL((path || "./") + (query && `?${query}`), location.href).href;
  };

  // Browsers refuse more than a few rewrites of the URL a second.
  const writeSoon = () => {
    writing ??= setTimeout(writeNow, 0);
  };
  const writeNow = () => {
    clearTimeout(writing);
    const stale = atlas.address() !== location.href;
    if (stale) history.replaceState(null, "", atlas.address());
    writing = stale ? setTimeout(writeNow, 350) : null;
  };

  atlas.redraw = () => {
    whenDrawn?.(false);
    clearTimeout(settling);
    document.body.classList.remove("behind");
    set("view", { data: { ...context(), serial: ++state.drawn } });
    atlas.finishPainting();
  };

  // What a page says of itself: its own headline, or that it is waiting or has failed.
  atlas.receiveStatus = (status) => {
    if (status?.serial !== state.drawn || status.path !== state.path) return;
    state.status = status;
    const differs = status.version && (status.version !== state.shown?.version || status.stale !== state.reply?.stale);
    if (differs && state.shown && !document.body.classList.contains("busy")) atlas.retry();
    else if (status.pending) settling = setTimeout(atlas.redraw, pollDelay());
    whenDrawn?.(true);
    atlas.showStatus();
  };

  const ask = () => {
    clearTimeout(asking);
    document.body.classList.add("busy");
    delete $("notices").dataset.read;
    set("request", { data: { ...context(), serial: ++state.serial, key: state.reply?.key } });
  };

  const showPath = (path) => {
    if (path === state.path) return;
    state.status = null;
    set("path", { data: (state.path = path) });
    atlas.showStatus();
  };

  const merge = (changes) => {
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) delete state.params[name];
      else state.params[name] = value;
    }
  };

  // `changes` maps parameters to their new value, or to null to remove them.
  atlas.go = (changes, path = state.path) => {
    const changed = Object.keys(changes).filter((name) => (state.params[name] ?? null) !== changes[name]);
    const moved = path !== state.path;
    if (!changed.length && !moved) return;
    if (moved && state.reply?.wholePages.includes(path)) {
      writeNow();
      const version = state.reply.stale ? { version: state.shown.version } : {};
      const params = Object.entries({ ...state.params, ...version, ...changes }).filter(([, value]) => value !== null);
      return location.assign(atlas.address(Object.fromEntries(params), path));
    }
    const major = changed.some((name) => !REDRAW_ONLY.includes(name));
    const onlyDate = changed.join() === "date" && !moved;
    // Back undoes one choice. A run of changes of the date, as from the slider, counts as one.
    const isNewStep = !(onlyDate && scrubbing) && !atlas.embedded;
    scrubbing = onlyDate;
    waitingSince = performance.now();
    if (isNewStep) writeNow();
    if (changed.includes("data")) state.shown = null;
    merge(changes);
    if (isNewStep) history.pushState(null, "", atlas.address(state.params, path));
    else writeSoon();
    if (moved) scrollTo(0, 0);
    if (major) ask();
    else $("notices").dataset.read = "";
    if (onlyDate) {
      clearTimeout(settling);
      document.body.classList.add("behind");
      settling = setTimeout(atlas.redraw, SETTLE_MS);
    } else if (changed.length) atlas.redraw();
    showPath(path);
    // A quick reply repaints everything anyway, and painting first would hold the request back.
    if (major && !moved) showing = setTimeout(atlas.show, PATIENCE_MS);
    else atlas.show();
    if (moved) atlas.fitHeadline();
  };

  // For Play: the browser could paint the next date at once, but waits for the panels, so that they never disagree.
  atlas.stepTogether = (date) =>
    new Promise((resolve) => {
      set("view", { data: { ...context(), params: { ...state.params, date }, serial: ++state.drawn } });
      whenDrawn = (drawn) => {
        whenDrawn = null;
        resolve(drawn);
        if (!drawn) return;
        atlas.go({ date });
        clearTimeout(settling);
        document.body.classList.remove("behind");
      };
    });

  const showLatest = () => {
    state.shown = null;
    atlas.go({ version: null, date: null });
    atlas.retry();
  };

  const readAddress = () => {
    clearTimeout(writing);
    writing = null;
    scrubbing = false;
    waitingSince = performance.now();
    state.params = Object.fromEntries(new URLSearchParams(location.search));
    atlas.retry();
    showPath(atlas.embedded ? atlas.embeddedPage() : location.pathname.split("/").pop());
  };

  atlas.start = () => {
    atlas.buildControls();
    addEventListener("popstate", readAddress);
    addEventListener("resize", atlas.fitHeadline);
    narrow.addEventListener("change", atlas.redraw);
    document.addEventListener("click", ({ target }) => target.id === "see-latest" && showLatest());
    document.addEventListener("visibilitychange", () => !document.hidden && state.reply && ask());
    readAddress();
    document.body.classList.toggle("sent-a-place", "place" in state.params);
  };

  const fetchTimeline = async (address) => {
    const response = await fetch(address).catch(() => null);
    return response?.ok ? response.json() : null;
  };

  // The server's answer to `ask`: the headlines, what to correct in the URL, and the address of the map's timeline.
  atlas.receive = async (reply) => {
    if (reply?.serial !== state.serial) return;
    const fresh = reply.key && reply.key !== state.reply?.key;
    const timeline = fresh ? await fetchTimeline(reply.key) : state.timeline;
    if (reply.serial !== state.serial) return;
    state.waiting = reply.pending ?? (fresh && !timeline ? { title: "Drawing the map", fraction: null } : null);
    atlas.showStatus();
    if (state.waiting) return (asking = setTimeout(ask, reply.pending ? pollDelay() : 4 * POLL_MS));
    document.body.classList.remove("busy");
    if (reply.failed) return;
    const corrections = Object.entries(reply.corrections).map(([name, value]) => [name, value || null]);
    merge(Object.fromEntries(corrections));
    Object.assign(state, { reply, timeline, shown: reply.shown, lastShown: { ...state.params } });
    writeSoon();
    clearTimeout(showing);
    atlas.show();
    const otherVersion = state.status?.version && state.status.version !== reply.shown.version;
    if (otherVersion || (fresh && (state.status?.pending || state.status?.problem))) atlas.redraw();
    atlas.fitHeadline();
  };

  // The server drops work that nobody asks about, so to cancel is to stop asking.
  atlas.cancel = () => {
    if (state.waiting && state.lastShown) {
      return atlas.go({ ...Object.fromEntries(Object.keys(state.params).map((name) => [name, null])), ...state.lastShown });
    }
    stop("Cancelled.");
  };

  const stop = (problem) => {
    atlas.pause();
    [asking, settling].forEach(clearTimeout);
    Object.assign(state, { serial: state.serial + 1, drawn: state.drawn + 1, waiting: null, status: { problem, retry: true } });
    document.body.classList.remove("busy");
    atlas.showStatus();
  };

  // Dash only logs a request that fails, and the page would go on showing the previous place or date.
  const plainFetch = window.fetch;
  window.fetch = (address, ...rest) => {
    const reply = plainFetch(address, ...rest);
    const lost = () => stop("The server did not answer. Check your connection.");
    if (String(address).includes("_dash-update-component")) reply.then(({ status }) => status >= 500 && lost(), lost);
    return reply;
  };

  atlas.retry = () => {
    ask();
    atlas.redraw();
    if (state.path !== null && !$("page").children.length) set("path", { data: state.path });
  };
})(window.WaveAtlas);
