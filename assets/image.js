// Save a chart as a picture that stands alone: with its title, legend and source.
window.WaveAtlas = window.WaveAtlas || {};
((atlas) => {
  const $ = (id) => document.getElementById(id);
  const PAD = 24;
  const FONT = "Inter, -apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, Arial, sans-serif";
  const partOf = (chart) => chart.closest(".card");
  const ruler = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

  const node = (tag, attributes, ...children) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  };

  const widthOf = (text, size, weight = 400) => {
    ruler.font = `${weight} ${size}px ${FONT}`;
    return ruler.measureText(text).width;
  };

  atlas.titleOf = (chart) => partOf(chart).querySelector("h2, .legend-title")?.textContent ?? $("headline").textContent;

  // Legends that are drawn outside the figure, as [colour, text].
  const legendOf = (part) =>
    [...part.querySelectorAll("#legend li, .keys > span")].map((entry) => [
      getComputedStyle(entry.firstElementChild).backgroundColor,
      [...entry.childNodes].map((child) => child.textContent).filter(Boolean).join(": "),
    ]);

  const compose = async (chart) => {
    const part = partOf(chart);
    const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
    const plots = [...(chart.closest("#tree-viewer") ?? chart).querySelectorAll(".js-plotly-plot")];
    const width = Math.max(plots[0].offsetWidth, 640);
    const items = [];
    let y = PAD;
    const write = (text, size, fill, weight = 400) => {
      const lines = [""];
      for (const word of text.split(/\s+/)) {
        if (lines.at(-1) && widthOf(`${lines.at(-1)} ${word}`, size, weight) > width * 0.96) lines.push("");
        lines[lines.length - 1] += lines.at(-1) ? ` ${word}` : word;
      }
      for (const line of lines.filter(Boolean)) {
        items.push(node("text", { x: PAD, y: (y += size * 1.4), "font-size": size, "font-weight": weight, fill: colour(fill) }, line));
      }
    };
    write(atlas.titleOf(chart), 19, "ink", 700);
    write((chart.id === "map" && atlas.layerHeadline(true)) || $("headline").textContent, 13, "ink");
    if (part.querySelector(".tools + .explain, h2 + .explain")) write(part.querySelector(".tools + .explain, h2 + .explain").textContent, 13, "muted");
    y += 12;
    for (const plot of plots) {
      const height = chart.id.endsWith("map") ? Math.round((plot.offsetHeight * width) / plot.offsetWidth) : plot.offsetHeight;
      const address = await Plotly.toImage(plot, { format: "svg", width, height, imageDataOnly: true });
      items.push(node("g", { transform: `translate(${PAD} ${y})` }, new DOMParser().parseFromString(address, "image/svg+xml").documentElement));
      y += height;
    }
    let x = Infinity;
    for (const [fill, text] of legendOf(part)) {
      const room = widthOf(text, 13) + 40;
      if (x + room > width + PAD) [x, y] = [PAD, y + 22];
      items.push(node("rect", { x, y: y - 11, width: 12, height: 12, rx: 3, fill: plainColour(fill) }), node("text", { x: x + 18, y, "font-size": 13, fill: colour("ink") }, text));
      x += room;
    }
    y += 10;
    for (const note of part.querySelectorAll("#legend .fine, #map-note")) write(note.textContent, 12, "muted");
    write(`${$("credit").textContent}Drawn by Wave Atlas for ${$("date").textContent}.`, 12, "muted");
    const size = { width: width + 2 * PAD, height: Math.ceil(y + PAD) };
    const picture = node("svg", { ...size, "font-family": FONT }, node("rect", { ...size, fill: colour("surface") }), ...items);
    return { ...size, blob: new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" }) };
  };

  // Drawing programs do not all read the newer ways to write a colour.
  const plainColour = (colour) => {
    ruler.fillStyle = colour;
    ruler.fillRect(0, 0, 1, 1);
    return `rgb(${ruler.getImageData(0, 0, 1, 1).data.slice(0, 3).join()})`;
  };

  const asPng = async ({ blob, width, height }) => {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
    await image.decode();
    const scale = Math.min(2, 16000 / height);
    const canvas = atlas.element("canvas", { width: width * scale, height: height * scale });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    URL.revokeObjectURL(image.src);
    return new Promise((resolve) => canvas.toBlob(resolve));
  };

  atlas.saveImage = async (chart, format) => {
    const picture = await compose(chart);
    const href = URL.createObjectURL(format === "png" ? await asPng(picture) : picture.blob);
    const name = atlas.titleOf(chart).toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
    atlas.element("a", { href, download: `${name}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  };

  // Paper is another size than the screen, and plotly does not redraw for it. This lets each chart scale.
  addEventListener("beforeprint", () => {
    for (const picture of document.querySelectorAll(".main-svg")) {
      picture.setAttribute("viewBox", `0 0 ${picture.getAttribute("width")} ${picture.getAttribute("height")}`);
    }
  });
  addEventListener("afterprint", () => document.querySelectorAll(".main-svg").forEach((picture) => picture.removeAttribute("viewBox")));
})(window.WaveAtlas);
