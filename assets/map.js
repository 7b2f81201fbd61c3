// Paint the map and its legend for one window, from the timeline that charts/groups/timeline.py prepares.
window.WaveAtlas = window.WaveAtlas || {};
((atlas) => {
  const FIRST_CODE = 48;
  const narrow = matchMedia("(max-width: 700px)");
  const $ = (id) => document.getElementById(id);
  const classOf = (layer, window, place) => layer.classes[window].charCodeAt(place) - FIRST_CODE;
  const regionOf = (timeline, { region }) => [region, timeline.region, ""].find((name) => Object.hasOwn(timeline.regions, name));
  const layerName = () => atlas.state.params.layer ?? "group";

  // A layer that needs another method comes from the page, later than the timeline. So do each layer's headlines.
  let received = null;
  let headlines = null;
  const isCurrent = (sent) => sent?.timeline === atlas.state.reply?.key && sent?.layer === layerName();

  const currentLayer = (timeline) => {
    if (Object.hasOwn(timeline.layers, layerName())) return timeline.layers[layerName()];
    if (isCurrent(received) && received.classes) return received;
    const { colours, inks, labels } = timeline.layers.group;
    const blank = String.fromCharCode(FIRST_CODE + labels.length - 1).repeat(timeline.ids.length);
    const title = (isCurrent(received) && received.excuse) || "Working it out…";
    return { title, colours, inks, labels: [], coloured: 0, classes: timeline.ends.map(() => blank), values: [], notes: [], captions: [] };
  };

  atlas.receiveLayer = (layer) => {
    received = layer;
    if (isCurrent(layer)) atlas.show();
  };

  atlas.receiveLayerHeadlines = (sent) => {
    headlines = sent;
    atlas.showStatus();
    atlas.fitHeadline();
  };

  // By window. The page leads with the chosen place, but the map by itself leads with what it shows.
  atlas.layerHeadlines = (alone = atlas.embedded && atlas.state.params.chart === "map") => {
    const { params, path } = atlas.state;
    if (path || !isCurrent(headlines) || headlines.region !== (params.region ?? "World")) return undefined;
    if (alone || !params.place) return headlines.alone;
    return headlines.place === params.place ? headlines.ofPlace : undefined;
  };
  atlas.layerHeadline = (alone) => atlas.layerHeadlines(alone)?.[atlas.state.window];

  const levelLine = (timeline, place, written) => {
    const [level, reported] = written.split("~");
    if (!level) return "";
    const amount = level + (timeline.otherUnits[place] ?? timeline.unit);
    return reported ? `An estimated ${amount} (${reported} as reported)` : amount;
  };

  const hovers = (timeline, window, layer) => {
    const values = layer.values[window]?.split("|");
    const levels = timeline.levels[window].split("|");
    const { names, lasts, shifts } = timeline.ownEnds ?? {};
    return timeline.names.map((name, place) => {
      const kind = classOf(layer, window, place);
      const label = layer.labels[kind];
      const said = kind < layer.coloured ? layer.hover.replace("{label}", () => label).replace("{value}", () => values[place]) : label;
      const ownEnd = levels[place] && names?.[lasts[window] + shifts[place]];
      return [`<b>${name}</b>`, said, levelLine(timeline, place, levels[place]), ownEnd && `Its window ends ${ownEnd}`].filter(Boolean).join("<br>");
    });
  };

  // The server's blank map has every trace and its style. A window only supplies classes, hovers and the chosen place.
  const figure = (timeline, layer, window, theme, params) => {
    const { data, layout } = structuredClone(timeline.figures[theme]);
    const [shapes, , outline, dots, targets, ring, names] = data;
    const { shaped, markers, spare } = timeline;
    const region = timeline.regions[regionOf(timeline, params)];
    const colours = layer.colours[theme];
    const tips = hovers(timeline, window, layer);
    const kindOf = (place) => classOf(layer, window, place);
    const absent = colours.length - 1;
    Object.assign(layout.coloraxis, { cmax: absent, colorscale: colours.map((colour, at) => [at / absent, colour]) });
    Object.assign(layout.geo, structuredClone(region.geo));
    shapes.z = [...shaped.map(kindOf), ...Array(spare).fill(absent)];
    shaped.forEach((place, at) => (shapes.hovertext[at] = tips[place]));
    dots.marker.color = markers.map(kindOf);
    targets.hovertext = markers.map((place) => tips[place]);
    targets.lon = dots.lon.map((lon, at) => (region.crowded[Number(narrow.matches)].includes(at) ? null : lon));
    names.textfont.color = names.text.map((_, at) => layer.inks[theme][kindOf(shaped[at])]);

    const chosen = timeline.ids.indexOf(params.place);
    const [shape, dot] = [shaped.indexOf(chosen), markers.indexOf(chosen)];
    if (shape >= 0) Object.assign(outline, { locations: [String(shape)], z: [0] });
    if (dot >= 0) Object.assign(ring, { lon: [dots.lon[dot]], lat: [dots.lat[dot]] });
    if (narrow.matches) [dots.marker.size, names.textfont.size] = layout.meta.narrowSizes;
    targets.marker.size = dots.marker.size;
    return { data, layout };
  };

  const legend = (timeline, layer, window, theme) => {
    const used = new Set([...timeline.shaped, ...timeline.markers].map((place) => classOf(layer, window, place)));
    if (timeline.spare) used.add(layer.labels.length - 1);
    const captions = layer.captions[window];
    const entry = (at) => {
      const bar = atlas.element("i", {});
      bar.style.background = layer.colours[theme][at];
      const caption = captions?.[layer.labels[at]];
      const parts = [bar, atlas.element("span", {}, layer.labels[at]), caption ? atlas.element("small", {}, caption) : ""];
      return atlas.element("li", { className: caption ? "captioned" : "" }, ...parts);
    };
    const all = [...layer.labels.keys()];
    const scale = all.slice(0, layer.coloured).filter((at) => !captions || used.has(at));
    const greys = all.slice(layer.coloured).filter((at) => used.has(at));
    return [
      atlas.element("p", { className: "legend-title" }, layer.title),
      atlas.element("ul", { className: "scale" }, ...scale.map(entry)),
      atlas.element("ul", { className: "greys" }, ...greys.map(entry)),
      atlas.element("p", { className: "fine" }, layer.notes[window] ?? ""),
    ];
  };

  // plotly projects every shape anew for any change, so while the slider moves, what it has drawn is only recoloured.
  const recolour = (timeline, layer, window, theme) => {
    const shapes = document.querySelectorAll("#map .trace.choropleth:first-child path");
    if (shapes.length !== timeline.shaped.length + timeline.spare) return false;
    const colourOf = (place) => layer.colours[theme][classOf(layer, window, place)];
    timeline.shaped.forEach((place, at) => shapes[at].setAttribute("fill", colourOf(place)));
    const dots = document.querySelectorAll("#map .trace.scattergeo:first-child path.point");
    dots.forEach((dot) => (dot.style.fill = colourOf(timeline.markers[dot.__data__.i])));
    return true;
  };

  const showChoices = (timeline, params) => {
    for (const button of document.querySelectorAll("[data-set^='layer=']")) {
      button.ariaPressed = button.dataset.set === `layer=${layerName()}`;
      if (button.dataset.set === "layer=rate") button.textContent = timeline.levelName;
    }
    const region = regionOf(timeline, params);
    $("region").hidden = !timeline.regions.World;
    $("region").options[0].hidden = Boolean(timeline.region);
    $("region").value = region;
    document.querySelector(".chart-map").dataset.shape = timeline.regions[region].isWorld ? "world" : "other";
  };

  let recoloured = false;
  atlas.finishPainting = () => recoloured && atlas.paint();

  atlas.paint = () => {
    const { timeline, params, window } = atlas.state;
    if (!timeline || !$("legend")) return;
    const theme = document.documentElement.dataset.theme;
    const layer = currentLayer(timeline);
    recoloured = document.body.classList.contains("behind") && recolour(timeline, layer, window, theme);
    if (!recoloured) globalThis.dash_clientside.set_props("map", { figure: figure(timeline, layer, window, theme, params) });
    document.querySelector("#map .hoverlayer")?.replaceChildren(); // After a tap, a label would stay and go stale.
    $("legend").replaceChildren(...legend(timeline, layer, window, theme));
    showChoices(timeline, params);
  };
  narrow.addEventListener("change", atlas.paint);
})(window.WaveAtlas);
