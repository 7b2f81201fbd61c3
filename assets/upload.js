// Send files to the server with progress, and remember this browser's uploads so that it can delete them.
window.WaveAtlas = window.WaveAtlas || {};
((atlas) => {
  const $ = (id) => document.getElementById(id);
  const set = (id, props) => window.dash_clientside.set_props(id, props);
  const complain = (message) => set("upload-error", { children: message });
  const mine = () => JSON.parse(localStorage.uploads ?? "[]");
  let policy, localKey, draft;

  const send = (file, role, into) =>
    new Promise((resolve, reject) => {
      if (file.size > policy.limit) throw new Error(`${file.name} is larger than the limit of ${policy.limit / 1e6} MB.`);
      const request = new XMLHttpRequest();
      const replaces = into ? "" : (draft ?? "");
      request.open("POST", `upload?${new URLSearchParams({ role, name: file.name, draft: into, replaces })}`);
      request.setRequestHeader("X-Upload-Key", localKey || $("token").value);
      request.responseType = "json";
      request.upload.onprogress = ({ loaded, total }) => set("upload-bar", { value: String(loaded / total) });
      request.onloadend = () =>
        request.response?.draft
          ? resolve(request.response.draft)
          : reject(new Error(request.response?.error ?? `${file.name} did not reach the server. It may be too large for it.`));
      set("upload-step", { children: `Sending ${file.name}` });
      request.send(file);
    });

  const upload = async (files, role) => {
    if (!files.length) return;
    complain("");
    set("upload-progress", { hidden: false });
    try {
      let into = role === "counts" ? "" : draft;
      for (const file of files) {
        const isShapes = /\.(geo)?json$/i.test(file.name) && files.length > 1;
        into = await send(file, isShapes ? "shapes" : role, into);
      }
      draft = into;
      set(role === "counts" ? "draft" : "draft-extras", { data: role === "counts" ? draft : Date.now() });
    } catch (error) {
      complain(error.message);
    }
    set("upload-progress", { hidden: true });
    set("upload-bar", { value: null });
    set("upload-step", { children: "Reading the file" });
  };

  const listMine = () => {
    const rows = mine().map((receipt) => {
      const remove = () => confirm(`Delete ${receipt.title}? Its links will stop working.`) && set("discard", { data: receipt });
      return atlas.element(
        "div",
        { className: "row" },
        atlas.element("a", { className: "grow", href: atlas.address({ data: receipt.id }, "") }, receipt.title),
        atlas.element("button", { className: "link", onclick: remove }, "Delete"),
      );
    });
    $("mine")?.replaceChildren(...(rows.length ? [atlas.element("h3", {}, "Uploaded from this browser"), ...rows] : []));
  };

  const chooser = (role) => {
    const input = atlas.element("input", { type: "file", name: role, multiple: role === "counts" });
    input.onchange = () => upload([...input.files], role).then(() => (input.value = ""));
    return input;
  };

  const start = async () => {
    listMine();
    $("choosers").replaceChildren(...["counts", "population", "shapes"].map(chooser));
    policy = await (await fetch(`upload?${new URLSearchParams({ from: location.host })}`)).json();
    localKey = policy.keyAddress && (await fetch(policy.keyAddress).then((reply) => (reply.ok ? reply.text() : ""), () => ""));
    if (!$("drop")) return;
    set("drop", { hidden: !localKey && !policy.token });
    set("read-only", { hidden: Boolean(localKey) || policy.token });
    set("token-field", { hidden: Boolean(localKey) || !policy.token });
  };

  const stored = (receipt) => {
    if (receipt.error) return complain(receipt.error);
    localStorage.uploads = JSON.stringify([receipt, ...mine()]);
    const cleared = Object.keys(atlas.state.params).map((name) => [name, null]);
    atlas.go({ ...Object.fromEntries(cleared), data: receipt.id }, "");
  };

  const deleted = ({ id, error }) => {
    if (error) return complain(error);
    localStorage.uploads = JSON.stringify(mine().filter((receipt) => receipt.id !== id));
    listMine();
    if (atlas.state.params.data === id) location.assign(atlas.address({}));
  };

  document.addEventListener("click", (event) => {
    const role = event.target.closest("[data-upload]")?.dataset.upload;
    if (role) $("choosers").querySelector(`[name=${role}]`).click();
  });
  for (const type of ["dragover", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!$("drop") || $("drop").hidden) return;
      event.preventDefault();
      const role = event.target.closest("[data-upload]")?.dataset.upload ?? "counts";
      if (type === "drop") upload([...event.dataTransfer.files], role);
    });
  }

  atlas.upload = { start, stored, deleted };
})(window.WaveAtlas);
