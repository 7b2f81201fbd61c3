// Paint the map and its legend for one window, from the timeline that charts/groups/timeline.py prepares.
window.WaveAtlas = window.WaveAtlas || {};
((atlas) => {
  const FIRST_CODE = 48;
  const $ = (id) => document.getElementById(id);
  const classOf = (layer, window, place) => layer.classes[window].charCodeAt(place) - FIRST_CODE;
  const dateFormat = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

  const regionOf = (timeline, { region }) => (Object.hasOwn(timeline.regions, region) ? region : timeline.region);

  const hovers = (timeline, window, layer) => {
    const percents = layer.percents?.[window].split(",");
    const levels = timeline.levels[window].split("|");
    const indices = timeline.indices[window].split("|");
    const groups = timeline.layers.group;
    return timeline.names.map((name, place) => {
      const group = classOf(groups, window, place);
      if (percents) {
        const kind = classOf(layer, window, place);
        const said = kind < layer.alwaysShown ? `${+percents[place] || "Under 1"}% chance of a wave` : layer.labels[kind];
        return `<b>${name}</b><br>${said}${group < timeline.groups ? `<br>${levels[place]}${timeline.unit}` : ""}`;
      }
      if (group >= timeline.groups) return `<b>${name}</b><br>${groups.labels[group]}`;
      const own = timeline.shifts && Date.parse(timeline.ends[window]) + timeline.shifts[place] * 864e5;
      return (
        `<b>${name}</b><br>${groups.labels[group]} group<br>${levels[place]}${timeline.unit}` +
        (layer === timeline.layers.index ? `<br>Transition index ${indices[place]}` : "") +
        (own ? `<br>Its window ends ${dateFormat.format(own)}` : "")
      );
    });
  };

  // The server's blank map has every trace and its style. A window only supplies classes, hovers and the chosen place.
  const figure = (timeline, layer, window, theme, params) => {
    const { data, layout } = structuredClone(timeline.figures[theme]);
    const [shapes, , outline, dots, ring, names] = data;
    const { shaped, markers, spare } = timeline;
    const colours = layer.colours[theme];
    const tips = hovers(timeline, window, layer);
    const kindOf = (place) => classOf(layer, window, place);
    const absent = colours.length - 1;
    Object.assign(layout.coloraxis, { cmax: absent, colorscale: colours.map((colour, at) => [at / absent, colour]) });
    shapes.z = [...shaped.map(kindOf), ...spare.map(() => absent)];
    shaped.forEach((place, at) => (shapes.hovertext[at] = tips[place]));
    dots.marker.color = markers.map(kindOf);
    dots.hovertext = markers.map((place) => tips[place]);
    names.textfont.color = names.text.map((_, at) => layer.inks[theme][kindOf(shaped[at])]);

    const chosen = timeline.ids.indexOf(params.place);
    const [shape, dot] = [shaped.indexOf(chosen), markers.indexOf(chosen)];
    if (shape >= 0) Object.assign(outline, { locations: [String(shape)], z: [0] });
    if (dot >= 0) Object.assign(ring, { lon: [dots.lon[dot]], lat: [dots.lat[dot]] });
    if (innerWidth < 700) [dots.marker.size, names.textfont.size] = layout.meta.narrowSizes;
    Object.assign(layout.geo, structuredClone(timeline.regions[regionOf(timeline, params)]));
    return { data, layout };
  };

  const legend = (timeline, layer, window, theme) => {
    const counts = layer.labels.map(() => 0);
    [...timeline.shaped, ...timeline.markers].forEach((place) => counts[classOf(layer, window, place)]++);
    const entries = layer.labels.flatMap((label, at) => {
      const isSpare = at === layer.labels.length - 1 && timeline.spare.length;
      if (!counts[at] && at >= layer.alwaysShown && !isSpare) return [];
      const range = layer === timeline.layers.group && timeline.ranges[window][label];
      const bar = atlas.element("i", {});
      bar.style.background = layer.colours[theme][at];
      const kind = range ? "ranged" : at < layer.alwaysShown ? "step" : "grey";
      return atlas.element("li", { className: kind }, bar, atlas.element("span", {}, label), range ? atlas.element("small", {}, range) : "");
    });
    const list = (className, grey) => atlas.element("ul", { className }, ...entries.filter((entry) => (entry.className === "grey") === grey));
    return [
      atlas.element("p", { className: "legend-title" }, layer.title),
      list("scale", false),
      list("greys", true),
      atlas.element("p", { className: "fine" }, (layer.notes ?? timeline.notes)[window] ?? ""),
    ];
  };

  // The wave layer comes from the page, later than the timeline. Until then the map is blank, and says why.
  let waves = {};
  const waveLayer = (timeline) => {
    if (waves.timeline === atlas.state.reply.key && waves.classes) return waves;
    const colours = Object.fromEntries(Object.entries(timeline.layers.group.colours).map(([theme, all]) => [theme, all.slice(-2).fill(all.at(-1))]));
    const classes = timeline.ends.map(() => "0".repeat(timeline.ids.length));
    return { title: waves.excuse ?? "Working out the outlook…", labels: [], colours, inks: timeline.layers.group.inks, classes, notes: [] };
  };

  atlas.receiveWaves = (layer) => {
    waves = layer ?? {};
    if (atlas.state.params.layer === "wave") atlas.show();
  };

  // The page leads with the chosen place, but the map by itself leads with what it shows.
  atlas.layerHeadline = (alone = atlas.embedded && atlas.state.params.chart === "map") => {
    const { params, path, timeline, window } = atlas.state;
    return !path && params.layer === "wave" && (alone || !params.place) ? waveLayer(timeline).headlines?.[window] : undefined;
  };

  // plotly projects every shape anew for any change, so while the slider moves, what it has drawn is only recoloured.
  const recolour = (timeline, layer, window, theme) => {
    const shapes = document.querySelectorAll("#map .trace.choropleth:first-child path");
    if (shapes.length !== timeline.shaped.length + timeline.spare.length) return false;
    const colourOf = (place) => layer.colours[theme][classOf(layer, window, place)];
    timeline.shaped.forEach((place, at) => shapes[at].setAttribute("fill", colourOf(place)));
    document.querySelectorAll("#map path.point").forEach((dot, at) => at < timeline.markers.length && (dot.style.fill = colourOf(timeline.markers[at])));
    return true;
  };

  let recoloured = false;
  atlas.finishPainting = () => recoloured && atlas.paint();

  atlas.paint = () => {
    const { timeline, params, window } = atlas.state;
    if (!timeline || !$("legend")) return;
    const theme = document.documentElement.dataset.theme;
    const name = params.layer === "wave" || Object.hasOwn(timeline.layers, params.layer) ? params.layer : "group";
    const layer = timeline.layers[name] ?? waveLayer(timeline);
    recoloured = document.body.classList.contains("behind") && recolour(timeline, layer, window, theme);
    if (!recoloured) globalThis.dash_clientside.set_props("map", { figure: figure(timeline, layer, window, theme, params) });
    document.querySelector("#map .hoverlayer")?.replaceChildren(); // After a tap, a label would stay and go stale.
    $("legend").replaceChildren(...legend(timeline, layer, window, theme));
    for (const button of document.querySelectorAll("[data-set^='layer=']")) {
      button.ariaPressed = button.dataset.set === `layer=${name}`;
    }
    $("region").hidden = !timeline.regions.World;
    $("region").value = regionOf(timeline, params);
    document.querySelector(".chart-map").dataset.shape = timeline.regions.World && regionOf(timeline, params) === "World" ? "world" : "other";
  };
})(window.WaveAtlas);
