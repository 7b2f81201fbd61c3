// Paint the map and its legend for one window, from the timeline that figures/map.py prepares.
window.WaveAtlas = window.WaveAtlas || {};
((atlas) => {
  const FIRST_CODE = 48;
  const $ = (id) => document.getElementById(id);
  const classOf = (layer, window, place) => layer.classes[window].charCodeAt(place) - FIRST_CODE;
  const dateFormat = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

  const regionOf = (timeline, { region }) => (Object.hasOwn(timeline.regions, region) ? region : timeline.region);
  const isDark = (colour) => [1, 3, 5].reduce((sum, at, i) => sum + parseInt(colour.substr(at, 2), 16) * [0.3, 0.59, 0.11][i], 0) < 135;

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

  const figure = (timeline, layer, window, theme, params) => {
    const { data: [shapes, outline, dots, names, ...borders], layout } = timeline.figures[theme];
    const { shaped, markers, spare } = timeline;
    const colours = layer.colours[theme];
    const chosen = timeline.ids.indexOf(params.place);
    const tips = hovers(timeline, window, layer);
    const link = (place) => `place=${timeline.ids[place]}`;
    const colourOf = (place) => colours[classOf(layer, window, place)];
    const outlined = shaped.includes(chosen) ? [String(shaped.indexOf(chosen))] : [];
    const size = (innerWidth < 700 ? 5 : 7) + (regionOf(timeline, params) === "World" ? 0 : 3);
    const data = [
      {
        ...shapes,
        z: [...shaped.map((place) => classOf(layer, window, place)), ...spare.map(() => colours.length - 1)],
        zmin: 0,
        zmax: colours.length - 1,
        colorscale: colours.map((colour, at) => [at / (colours.length - 1), colour]),
        hovertext: [...shaped.map((place) => tips[place]), ...spare.map((name) => `<b>${name}</b><br>Not in the data`)],
        customdata: shaped.map(link),
      },
      ...borders,
      { ...outline, locations: outlined, z: outlined.map(() => 0) },
      {
        ...dots,
        hovertext: markers.map((place) => tips[place]),
        customdata: markers.map(link),
        marker: {
          color: markers.map(colourOf),
          opacity: 1,
          size: markers.map((place) => (place === chosen ? size + 5 : size)),
          line: {
            color: markers.map((place) => (place === chosen ? layout.meta.ink : layout.meta.surface)),
            width: markers.map((place) => (place === chosen ? 2 : 0.75)),
          },
        },
      },
      { ...names, textfont: { size: innerWidth < 700 ? 10 : 13, color: names.text.map((_, at) => (isDark(colourOf(shaped[at])) ? "#fff" : "#111")) } },
    ];
    const geo = structuredClone({ ...layout.geo, ...timeline.regions[regionOf(timeline, params)] });
    return { data, layout: { ...layout, geo } };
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
    return { title: waves.excuse ?? "Working out the outlook…", labels: [], colours, classes, notes: [] };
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
    document.querySelectorAll("#map path.point").forEach((dot, at) => (dot.style.fill = colourOf(timeline.markers[at])));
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
