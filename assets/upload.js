// The upload form. The user's work is the draft on the server and the fields here, and it outlasts a corrected file,
// another page and a lost connection. A line list does not stay on the server meanwhile, so it is sent again.
window.WaveAtlas = window.WaveAtlas || {};
((atlas) => {
  const TYPING_MS = 400;
  const NAMES = ["title", "publisher"]; // These fields do not change how the file is read.
  const ROLES = { counts: "Data", population: "Populations", shapes: "Map shapes" };
  const NO_ANSWER = "The server did not answer. Your work is kept: check your connection.";
  const $ = (id) => document.getElementById(id);
  const set = (id, props) => window.dash_clientside.set_props(id, props);
  const blank = () => ({ draft: "", files: [], fields: {} });
  const isFilled = (value) => String(value ?? "") !== "";

  let work = { ...blank(), ...atlas.recall("sessionStorage", "upload") };
  let held = new Map(); // the browser's own handle on each file, by its id in the draft
  let analysed; // the work and the handles behind the last dataset, with its id
  let verdict = {};
  let serial = 0;
  let steps = Promise.resolve();
  let policy, localKey, token, typing, retry, drawnEncoding, showVerdict;

  const keep = (changes) => atlas.remember("sessionStorage", "upload", (work = { ...work, ...changes }));

  // Talking to the server

  const key = () => localKey || (token = $("token")?.value || token) || "";

  const post = async (route, message) => {
    const request = { method: "POST", headers: { "X-Upload-Key": key() }, body: JSON.stringify(message) };
    const reply = await fetch(`upload/${route}`, request).then((response) => response.json()).catch(() => null);
    if (!reply || reply.error) throw Object.assign(new Error(reply?.error ?? NO_ANSWER), { lost: !reply });
    return reply;
  };

  const transfer = (file, query) =>
    new Promise((resolve, reject) => {
      if (file.size > policy.limit) throw new Error(`${file.name} is larger than the limit of ${policy.limit / 1e6} MB.`);
      const request = new XMLHttpRequest();
      request.open("POST", `upload?${new URLSearchParams({ ...query, name: file.name, draft: work.draft })}`);
      request.setRequestHeader("X-Upload-Key", key());
      request.responseType = "json";
      request.upload.onprogress = ({ loaded, total }) =>
        loaded < total ? showStep(`Sending ${file.name}`, loaded / total) : showStep(`Reading ${file.name}`);
      request.onloadend = () => {
        if (request.response?.draft) return resolve(request.response);
        const lost = `${file.name} did not reach the server. Your work is kept: check your connection, and the file’s size.`;
        reject(Object.assign(new Error(request.response?.error ?? lost), { lost: !request.response }));
      };
      showStep(`Sending ${file.name}`);
      request.send(file);
    });

  const send = async (file, role, beside) => {
    const { draft, files, added } = await transfer(file, { role, beside: beside ? "yes" : "" });
    held.set(added, file);
    return { draft, files, added: files.find(({ id }) => id === added) };
  };

  // Whatever the server no longer has is sent again, if the browser still can. Returns whether the files changed.
  const restore = async () => {
    if (!work.files.length) return false;
    let listing = await post("files", { draft: work.draft });
    const missing = work.files.filter((file) => !listing.files.some(({ id }) => id === file.id));
    for (const file of missing) {
      const again = held.has(file.id) && (await send(held.get(file.id), file.role, true).catch(unlessUnreadable(file)));
      if (again) keep({ draft: (listing = again).draft, files: work.files.map((each) => (each === file ? again.added : each)) });
      else complain(`${file.name} ${file.lineList ? "is a line list, so it was removed when you left" : "has expired"}. Drop it again: your settings are kept.`);
    }
    keep({ draft: listing.draft, files: listing.files });
    return missing.length > 0;
  };

  // A browser cannot send a file again once it has been changed on disk.
  const unlessUnreadable = (file) => (error) =>
    held.get(file.id).slice(0, 1).text().then(() => Promise.reject(error), () => null);

  const leave = () => work.draft && navigator.sendBeacon("upload/leave", JSON.stringify({ draft: work.draft }));

  // One step at a time. A step that fails leaves the work as it was, and can be tried again.
  const attempt = (step) => {
    steps = steps.then(async () => {
      if (!$("upload")) return;
      retry = null;
      complain("");
      try {
        await step();
      } catch (error) {
        retry = error.lost && step;
        complain(error.message);
      }
      showStep("");
      if ($("upload")) showFiles();
      else leave();
    });
  };

  // Drawing

  const complain = (message) => {
    const again = retry ? [" ", atlas.actButton("retry", "Try again")] : [];
    $("upload-error")?.replaceChildren(...(message ? [message, ...again] : []));
    if (message) $("upload-error")?.scrollIntoView({ block: "nearest" });
  };

  const showStep = (words, done) => {
    const bar = atlas.element("progress", { ariaLabel: words, ...(done ? { value: done } : {}) });
    $("upload-status")?.replaceChildren(...(words ? [bar, words] : []));
  };

  const sizeOf = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

  const fileRow = (file) => {
    const kind = file.lineList ? "Line list: only its counts are kept" : ROLES[file.role];
    const remove = atlas.actButton("remove", "Remove", { ariaLabel: `Remove ${file.name}`, value: file.id });
    const words = [atlas.element("strong", {}, file.name), atlas.element("small", {}, `${kind} · ${sizeOf(file.size)}`)];
    return atlas.element("li", {}, atlas.element("div", {}, ...words), remove);
  };

  const showFiles = () => {
    const any = work.files.length > 0;
    $("attached").replaceChildren(...(any ? [atlas.element("ul", { className: "listing" }, ...work.files.map(fileRow))] : []));
    $("upload").toggleAttribute("data-started", any);
    set("draft-form", { hidden: !any });
  };

  const markFields = () => {
    for (const field of document.querySelectorAll("[data-field]")) {
      const name = field.dataset.field;
      const asked = Boolean(verdict.asked?.includes(name));
      field.toggleAttribute("data-asked", asked && !verdict.ready);
      if (asked || isFilled(work.fields[name])) field.dataset.shown = ""; // It stays, even while it is cleared.
    }
  };

  const check = () => {
    clearTimeout(typing);
    if (!work.files.length || !$("verdict")) return;
    $("verdict").ariaBusy = "true";
    set("answers", { data: { draft: work.draft, fields: work.fields, serial: ++serial } });
  };

  const redraw = () => {
    if (!work.files.length || !$("upload")) return;
    drawnEncoding = work.fields.encoding ?? null;
    showFiles();
    set("draft", { data: { draft: work.draft, fields: work.fields, serial: ++serial } });
    check();
  };

  // What the user does

  const add = (files, box) => {
    const waiting = [...files];
    let beside = box === "more";
    attempt(async () => {
      await restore();
      complain("");
      try {
        while (waiting.length) {
          const { draft, files, added } = await send(waiting[0], box === "more" ? "counts" : box, beside);
          keep({ draft, files });
          beside ||= added.role === "counts";
          waiting.shift();
        }
      } finally {
        showVerdict = !waiting.length;
        if (waiting.length < files.length) redraw();
      }
    });
  };

  const edited = (values, ids) => {
    const changes = ids.map(({ read }, at) => [read, isFilled(values[at]) ? values[at] : null]);
    const changed = changes.filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(work.fields[name] ?? null));
    if (work.files.length) keep({ fields: { ...work.fields, ...Object.fromEntries(changed) } });
    requestAnimationFrame(markFields);
    if (changed.every(([name]) => NAMES.includes(name))) return;
    verdict = { asked: verdict.asked };
    clearTimeout(typing);
    typing = setTimeout(() => attempt(recheck), TYPING_MS);
  };

  const recheck = async () => ((await restore()) || (work.fields.encoding ?? null) !== drawnEncoding ? redraw() : check());

  const checked = (reply) => {
    if (reply?.serial !== serial || !$("verdict")) return;
    verdict = reply;
    $("verdict").ariaBusy = "false";
    $("analyse").ariaDisabled = String(!reply.ready);
    markFields();
    if (showVerdict) requestAnimationFrame(() => $("verdict")?.scrollIntoView({ block: "nearest" }));
    showVerdict = false;
  };

  const answer = ({ answer: name, value }) => {
    const present = work.fields[name];
    if (name === "where") {
      const column = (condition) => condition.split("=")[0].trim();
      const others = (present ?? "").split(";").filter((each) => each.trim() && column(each) !== column(value));
      value = [...others, value].map((each) => each.trim()).join("; ");
    } else if (name === "value_column") value = [...new Set([...(present ?? []), value])];
    set({ read: name }, { value });
  };

  const analyse = async () => {
    if (!work.files.length) return; // A second click waited for the first.
    if (verdict.ready === false) return $("verdict").scrollIntoView({ block: "nearest" });
    clearTimeout(typing);
    await restore();
    showStep("Analysing");
    const typed = NAMES.map((name) => [name, document.querySelector(`[data-field=${name}] input`)?.value ?? work.fields[name]]);
    keep({ fields: { ...work.fields, ...Object.fromEntries(typed) } });
    const receipt = await post("analyse", { draft: work.draft, fields: work.fields });
    analysed = work.files.every(({ id }) => held.has(id)) && { id: receipt.id, work, held };
    held = new Map();
    keep(blank());
    atlas.myUploads.add(receipt);
    atlas.openDataset(receipt.id);
  };

  const reopen = async () => {
    await post("discard", { draft: work.draft });
    held = analysed.held;
    keep({ ...analysed.work, draft: "" });
    await restore();
    showVerdict = true;
    redraw();
  };

  const toggleMore = (button) => {
    const open = $("more-options").toggleAttribute("data-open");
    button.ariaExpanded = String(open);
  };

  const acts = {
    analyse: () => attempt(analyse),
    reopen: () => attempt(reopen),
    retry: () => retry && attempt(retry),
    more: toggleMore,
    remove: ({ value }) =>
      attempt(async () => {
        await post("remove", { draft: work.draft, file: value });
        held.delete(value);
        keep({ files: work.files.filter(({ id }) => id !== value) });
        await restore();
        redraw();
      }),
    discard: () =>
      attempt(async () => {
        await post("discard", { draft: work.draft });
        held = new Map();
        keep(blank());
        set("preview", { children: [] });
        set("verdict", { children: [] });
      }),
  };

  const chooser = (box) => {
    const input = atlas.element("input", { type: "file", name: box, multiple: ["counts", "more"].includes(box) });
    input.onchange = () => {
      if (input.files.length) add([...input.files], box);
      input.value = "";
    };
    return input;
  };

  const open = async () => {
    policy = await fetch(`upload?${new URLSearchParams({ from: location.host })}`).then((reply) => reply.json()).catch(() => null);
    if (!policy) throw Object.assign(new Error(NO_ANSWER), { lost: true });
    localKey = policy.keyAddress && (await fetch(policy.keyAddress).then((reply) => (reply.ok ? reply.text() : ""), () => ""));
    if (!$("upload")) return;
    const allowed = Boolean(localKey) || policy.token;
    for (const id of ["drop", "sources"]) set(id, { hidden: !allowed });
    set("read-only", { hidden: allowed });
    set("token-field", { hidden: Boolean(localKey) || !policy.token });
    if (token) set("token", { value: token });
    await restore();
    redraw();
  };

  const start = () => {
    atlas.myUploads.show();
    $("choosers").replaceChildren(...["counts", "more", "population", "shapes"].map(chooser));
    const watcher = new MutationObserver(() => {
      if ($("upload")) return;
      watcher.disconnect();
      leave();
    });
    watcher.observe($("page"), { childList: true });
    attempt(open);
  };

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("#upload button");
    if (button?.dataset.upload) $("choosers").querySelector(`[name=${button.dataset.upload}]`).click();
    else if (button?.dataset.answer) answer(button.dataset);
    else acts[button?.dataset.act]?.(button);
  });
  for (const type of ["dragover", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!$("drop") || $("drop").hidden || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      const box = event.target.closest("[data-upload]")?.dataset.upload ?? "counts";
      if (type === "drop") add([...event.dataTransfer.files], box);
    });
  }
  addEventListener("pagehide", leave);
  // A verdict that was on its way when the connection failed is asked for again.
  const resume = () => $("upload") && (retry || $("verdict").ariaBusy === "true") && attempt(retry || open);
  addEventListener("online", resume);
  document.addEventListener("click", ({ target }) => target.id === "retry" && resume());

  atlas.upload = { start, edited, checked, post, complain, canReopen: (id) => analysed?.id === id };
})(window.WaveAtlas);
