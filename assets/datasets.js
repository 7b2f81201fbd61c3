// The datasets that this browser uploaded, which only it can rename or delete, and the public sources.
window.WaveAtlas = window.WaveAtlas || {};
((atlas) => {
  const $ = (id) => document.getElementById(id);

  // A browser may refuse storage. Then things last only as long as the page.
  const unstored = {};
  atlas.recall = (storage, name) => {
    try {
      return unstored[name] ?? JSON.parse(window[storage][name]);
    } catch {
      return null;
    }
  };
  atlas.remember = (storage, name, value) => {
    try {
      window[storage][name] = JSON.stringify(value);
    } catch {
      unstored[name] = value;
    }
  };

  atlas.actButton = (act, words, properties = {}) => {
    const button = atlas.element("button", { className: "link", type: "button", ...properties }, words);
    button.dataset.act = act;
    return button;
  };

  atlas.openDataset = (name) => {
    const cleared = Object.keys(atlas.state.params).map((each) => [each, null]);
    atlas.go({ ...Object.fromEntries(cleared), data: name }, "");
  };

  const mine = () => atlas.recall("localStorage", "uploads") ?? [];
  const keepMine = (receipts) => atlas.remember("localStorage", "uploads", receipts);
  const nameOf = (receipt) => receipt.title || receipt.source;

  // The page shows one version of its data until it is loaded again.
  const change = async (route, receipt, names, address) => {
    try {
      atlas.upload.complain("");
      const changes = await atlas.upload.post(route, { id: receipt.id, owner_key: receipt.owner_key, ...names });
      const changed = route === "delete" ? [] : [{ ...receipt, ...changes }];
      keepMine(mine().flatMap((each) => (each.id === receipt.id ? changed : [each])));
      if (atlas.state.params.data === receipt.id) location.assign(address);
      else show();
    } catch (error) {
      atlas.upload.complain(error.message);
    }
  };

  const renaming = (receipt) => {
    const field = (name, label, value, required) =>
      atlas.element("label", {}, label, atlas.element("input", { name, value, required, maxLength: 200 }));
    const form = atlas.element(
      "form",
      { className: "renaming" },
      field("title", "Name", receipt.title, false),
      field("source", "Source", receipt.source ?? receipt.title, true),
      atlas.element("button", { className: "button" }, "Save"),
      atlas.element("button", { className: "link", type: "button", onclick: show }, "Cancel"),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      change("rename", receipt, Object.fromEntries(new FormData(form)), location.href);
    };
    return form;
  };

  const uploadRow = (receipt) => {
    const name = nameOf(receipt);
    const date = receipt.date && new Date(receipt.date).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    const about = [date && `Uploaded ${date}`, receipt.summary].filter(Boolean).join(" · ");
    const link = atlas.element("a", { href: atlas.address({ data: receipt.id }, "") }, name);
    const row = atlas.element("li", {}, atlas.element("div", {}, link, atlas.element("small", {}, about)));
    const rename = () => {
      row.replaceChildren(renaming(receipt));
      row.querySelector("input").select();
    };
    const remove = () => confirm(`Delete ${name}? Its links will stop working.`) && change("delete", receipt, {}, atlas.address({}));
    if (atlas.upload.canReopen(receipt.id)) row.append(atlas.actButton("reopen", "Change files or options"));
    row.append(
      atlas.element("button", { className: "link", ariaLabel: `Rename ${name}`, onclick: rename }, "Rename"),
      atlas.element("button", { className: "link", ariaLabel: `Delete ${name}`, onclick: remove }, "Delete"),
    );
    return row;
  };

  const show = () => {
    const list = atlas.element("ul", { className: "listing" }, ...mine().map(uploadRow));
    $("mine")?.replaceChildren(...(mine().length ? [atlas.element("h3", {}, "Uploaded from this browser"), list] : []));
  };

  atlas.myUploads = { show, add: (receipt) => keepMine([{ ...receipt, date: Date.now() }, ...mine()]) };

  const fetchSource = async (row, button) => {
    const state = row.querySelector("[role=status]");
    state.dataset.state = "";
    button.disabled = true;
    state.textContent = "Fetching. A large source can take a few minutes…";
    try {
      const { summary } = await atlas.upload.post("fetch", { source: row.dataset.source });
      state.textContent = `Fetched: ${summary}.`;
      row.querySelector("[data-act=open-source]")?.removeAttribute("hidden");
    } catch (error) {
      state.textContent = error.lost ? "The server did not answer in time. It may still finish: reload this page later." : error.message;
    }
    button.disabled = false;
  };

  document.addEventListener("click", ({ target }) => {
    const row = target.closest("[data-source]");
    if (row && target.dataset.act === "fetch") fetchSource(row, target);
    if (row && target.dataset.act === "open-source") atlas.openDataset(row.dataset.source);
  });
})(window.WaveAtlas);
