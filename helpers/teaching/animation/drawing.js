// SVG shapes. The scripts are joined into one line inside one function, whose arguments are
// `host`, `scene` and `css`. So end each statement with a semicolon, and give a comment its own line.
const colours = scene.colours;
const INK = "currentColor";
const LINE_HEIGHT = 13;
// The width of a letter, in a wide font.
const LETTER = 6.6;
// A deck asks for the slide's layout in its style sheet.
const onSlide = () => getComputedStyle(host).getPropertyValue("--watch-layout").trim() === "slide";
const clamp = (value, low = 0, high = 1) => Math.max(low, Math.min(high, value));
const ease = (t) => t * t * (3 - 2 * t);
const between = (from, to, t) => from.map((start, i) => start + (to[i] - start) * t);
const range = (n) => Array.from({ length: n }, (_, i) => i);
// A colour mixed with the ink can be read as text on a light page or a dark one.
const legible = (colour) => `color-mix(in srgb, ${colour} 72%, currentColor)`;

function shape(parent, tag, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const name in attributes) node.setAttribute(name, attributes[name]);
  return parent.appendChild(node);
}

function line(parent, points, stroke, width = 1, more = {}) {
  const d = "M" + points.join("L");
  return shape(parent, "path", { d, stroke, "stroke-width": width, fill: "none", ...more });
}

function words(parent, [x, y], text, classes = "", colour = INK) {
  const node = shape(parent, "text", { x, y, class: classes });
  node.textContent = text;
  node.style.fill = colour;
  return node;
}

// A label as lines that fit a width. Only a word that is longer than a line is broken.
function wrapped(text, width) {
  const most = Math.floor(width / LETTER);
  return text.match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{${most}}`, "gu")) || [];
}

function writeLines(parent, [x, y], lines, classes) {
  lines.forEach((text, i) => words(parent, [x, y + LINE_HEIGHT * i], text, classes));
}

// Words centred on a point, or as near to it as the edges allow.
function tag(parent, panel, [x, y], text, colour) {
  const node = words(parent, [x, y], text, "bold", legible(colour));
  const half = node.getComputedTextLength() / 2;
  node.setAttribute("x", clamp(x, panel.left + half, panel.right - half));
}

// The looks of a case. A copy is pale, so that the solid colour is kept for statistics.
const LOOKS = {
  data: { fill: colours.case },
  crowd: { fill: colours.data },
  copy: { fill: colours.copy, stroke: colours.drawn },
  picked: { fill: colours.copy, stroke: colours.drawn },
  dark: { fill: colours.darkCase, stroke: colours.case },
  heldOut: { fill: colours.highlight },
  leftOut: { fill: "none", stroke: INK, opacity: 0.6, "stroke-dasharray": "3 2" },
  statistic: { fill: colours.drawn },
};
const LETTERS = { dark: "#fff", leftOut: INK };

// A dot that is too small for a legible name goes without.
function disc(parent, [cx, cy], r, look, name) {
  shape(parent, "circle", { cx, cy, r, class: look, "stroke-width": Math.min(1.2, r / 3), ...LOOKS[look] });
  if (!name) return;
  const size = Math.min(14, r * (name.length > 1 ? 1.3 : 1.72));
  if (size < (onSlide() ? 11 : 8)) return;
  const classes = look === "leftOut" ? "soft" : "";
  words(parent, [cx, cy + 0.36 * size], name, classes, LETTERS[look] || "#000").style.fontSize = size + "px";
}

function axisAcross(parent, panel, axis) {
  const y = panel.floor;
  line(parent, [[panel.x(0), y], [panel.x(1), y]], "#888");
  const longest = Math.max(...axis.ticks.map((tick) => tick[1].length));
  const apart = (axis.ticks[1]?.[0] - axis.ticks[0][0]) * panel.span || panel.span;
  const every = Math.ceil((longest + 1.5) * LETTER / apart);
  axis.ticks.forEach(([place, text], i) => {
    const half = 0.55 * LETTER * text.length;
    line(parent, [[panel.x(place), y], [panel.x(place), y + 4]], "#888");
    if (i % every === 0) words(parent, [clamp(panel.x(place), panel.left + half, panel.right - half), y + 15], text, "soft");
  });
  writeLines(parent, [panel.x(0.5), y + 29], wrapped(axis.label, panel.span), "label");
}

// The truth is dashed, in ink. What the sample says is in the estimate's colour.
const referenceColour = scene.fromPopulation ? INK : colours.estimate;

function markLine(parent, points, colour) {
  line(parent, points, colour, 2, colour === INK ? { "stroke-dasharray": "5 3" } : {});
}
