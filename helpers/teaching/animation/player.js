// The buttons, the sentence and the clock.
if (host.shadowRoot) return;
// A shadow root hides the still, and keeps the page's styles and ours apart.
const root = host.attachShadow({ mode: "open" });
const add = (parent, name, properties) => parent.appendChild(Object.assign(document.createElement(name), properties));
add(root, "style", { textContent: css });
const player = add(root, "div", { className: "player", role: "group", ariaLabel: `Animation: ${scene.method}` });
const buttons = add(player, "div", { className: "buttons" });
// The sentence on show follows the movement. A screen reader is told only how it ended.
const sentence = add(player, "p", { ariaHidden: "true" });
const spoken = add(player, "div", { className: "spoken", role: "status", ariaLive: "polite" });
const svg = shape(player, "svg", { role: "img", "aria-label": `${scene.titles[0]}; ${scene.reference.text}. Next: one ${scene.noun}. ${scene.titles[1]}.` });
const [pileLayer, dataLayer, drawLayer] = range(3).map(() => shape(svg, "g"));
const noun = scene.noun[0].toUpperCase() + scene.noun.slice(1);
// A draw's time is shared out: its copies travel, then its statistic is marked, then that drops.
const TRAVELLED = 0.6;
const MARKED = 0.8;
// A slide's height, the width of its right side, and the height there of the buttons and sentence.
const SLIDE = { height: 320, side: 296, words: 118 };
player.style.setProperty("--side", `${SLIDE.side}px`);

let frame = null;
let count = 0;
let piled = null;
let running = null;

// A panel's plot lies between its title, `above` it, and its axis, `below` it.
function placed(left, right, y, above, height, below, margin) {
  const span = right - left - margin - 10;
  const top = y + above;
  const floor = top + height;
  const result = top - (above > 40 ? 21 : 5);
  const x = (place) => left + margin + place * span;
  return { left, right, span, top, floor, result, x, title: y + 14, bottom: floor + below };
}

// The room at the left of the cases, for the lanes' names or an upright axis.
function caseMargin() {
  const longest = (texts) => Math.max(...texts.map((text) => text.length));
  if (!isLine) return 10 + 7.5 * longest(scene.axis.ticks.map((tick) => tick[1]));
  return nLanes > 1 ? 9 + LETTER * clamp(longest(scene.laneNames), 1, 12) : 12;
}

// The room below a plot that is `width` wide with its margin, for the ticks and the label.
const axisRoom = (axis, width) => 20 + LINE_HEIGHT * Math.max(1, wrapped(axis.label, width - 10).length);

function pileRoom(width) {
  const hasEnding = scene.endings[total].middle || scene.method === "folds";
  return axisRoom(pile.axis, width - 12) + (hasEnding ? 19 : 1);
}

function pageFrame(width) {
  const narrow = width < 520;
  const isBeside = scene.layout === "plane" && !narrow;
  const margin = caseMargin();
  const right = isBeside ? width / 2 - 10 : width - 3;
  const above = isBeside || (narrow && !isLine) ? 52 : 35;
  const below = axisRoom(scene.xAxis || scene.axis, right - 3 - margin);
  let heights = isBeside ? [180, 180] : [104, 104];
  if (isLine && nLanes > 1) heights = [140, scene.lanes ? 170 : 140];
  else if (isLine) heights = scene.written ? [scene.fanned ? 76 : 64, 104] : [90, 90];
  const data = placed(3, right, 0, above, heights[0], below, margin);
  const draw = isBeside
    ? placed(width / 2 + 10, width - 3, 0, above, heights[1], below, margin)
    : placed(3, right, data.bottom, above, heights[1], below, margin);
  const height = pile.intervals ? 150 : total <= 60 ? 90 : 128;
  const histogram = placed(3, width - 3, draw.bottom, narrow ? 52 : 36, height, pileRoom(width - 6), 12);
  return { width, narrow, data, draw, pile: histogram };
}

// A slide is wide and low, so the cases go at the left, and all else at the right. The deck
// enlarges the whole, which it can do further than if the panels were in one column.
function slideFrame(width) {
  const margin = caseMargin();
  const right = width - SLIDE.side - 12;
  const below = axisRoom(scene.xAxis || scene.axis, right - 3 - margin);
  const plots = SLIDE.height - 2 * (35 + below);
  const share = !scene.written || scene.groups.length ? 0.5 : scene.lanes ? 0.46 : 0.4;
  const data = placed(3, right, 0, 35, share * plots, below, margin);
  const draw = placed(3, right, data.bottom, 35, (1 - share) * plots, below, margin);
  if (!isLine) {
    // The statistic shares a line with the title or with the upright axis's label, whichever is shorter.
    draw.result = draw.title;
    if (scene.titles[0].length < scene.axis.label.length) data.result = data.title;
  }
  const room = pileRoom(SLIDE.side - 3);
  const height = SLIDE.height - SLIDE.words - 50 - room;
  const histogram = placed(width - SLIDE.side, width - 3, SLIDE.words, 50, height, room, 12);
  return { width, narrow: true, isSlide: true, data, draw, pile: histogram };
}

function measure() {
  const width = player.clientWidth;
  if (!width || width === frame?.width) return;
  frame = onSlide() ? slideFrame(width) : pageFrame(width);
  player.className = `player ${frame.isSlide ? "slide" : frame.narrow ? "narrow" : ""}`;
  svg.setAttribute("viewBox", `0 0 ${width} ${frame.pile.bottom}`);
  dataLayer.replaceChildren();
  drawData(dataLayer, frame);
  piled = null;
  paint(count, 1);
}

// Shows draw `number` at `t`, from 0 when it starts to 1 when its dot has landed.
function paint(number, t) {
  if (!frame) return;
  const landed = t < 1 ? number - 1 : number;
  if (landed !== piled) {
    pileLayer.replaceChildren();
    drawPile(pileLayer, frame, landed);
    piled = landed;
  }
  drawLayer.replaceChildren();
  const panel = frame.draw;
  const middle = [panel.x(0.5), panel.top + laneHeight(panel) / 2];
  words(drawLayer, [panel.left, panel.title], number ? `${noun} ${counted(number)}` : `One ${scene.noun}`, "bold start");
  const draw = scene.draws[number];
  if (!number) words(drawLayer, middle, "Press “Draw 1”.", "soft");
  else if (!draw) words(drawLayer, middle, "Drawn in the same way, out of sight.", "soft");
  if (!number) return;
  const under = shape(drawLayer, "g");
  const picked = draw ? drawCopies(drawLayer, frame, draw, clamp(t / TRAVELLED)) : [];
  if (running?.added === 1) {
    const soFar = picked.length ? ` So far: ${picked.join(", ")}.` : "";
    sentence.textContent = t < TRAVELLED ? scene.doing + soFar : story(number);
  }
  if (t < TRAVELLED) return;

  const start = drawMarks(under, panel, draw, `${scene.name} ${valueText(pile.values[number - 1])}`, colours.drawn);
  const bar = draw?.interval?.map((end) => [panel.x(end), panel.top + 5]);
  if (bar) line(under, bar, intervalColour(number - 1), 4);
  if (t < 1) drawFalling(drawLayer, frame, number, start, bar, clamp((t - MARKED) / (1 - MARKED)));
}

function story(number) {
  const told = scene.draws[number]?.told;
  const result = `The ${scene.name} is ${valueText(pile.values[number - 1])}`;
  const parts = [`${noun} ${counted(number)}.`, told];
  if (!pile.intervals) parts.push(`${result}, and becomes one dot below.`);
  else if (!told) parts.push(`Its interval ${flagged.has(number - 1) ? "misses" : "holds"} the truth.`);
  return parts.filter(Boolean).join(" ");
}

function tell(added) {
  const ending = scene.endings[count]?.text;
  let text = scene.opening;
  // A slide has no room for both the last draw's story and the ending.
  if (ending) text = added === 1 && !frame?.isSlide ? `${story(count)} ${ending}` : ending;
  else if (count) text = (added > 1 ? `We made ${added} more. ` : "") + story(count);
  if (count === total && total >= 1000) text += " Reset to start again.";
  sentence.textContent = text;
  spoken.textContent = text;
  for (const button of drawButtons) button.ariaDisabled = count === total;
}

function finish() {
  if (!running) return;
  cancelAnimationFrame(running.request);
  const added = running.added;
  running = null;
  paint(count, 1);
  tell(added);
}

// A press during a draw finishes that draw at once, so no press is lost.
function advance(wanted) {
  finish();
  const from = count;
  count = Math.min(total, wanted === 1000 ? 1000 * Math.floor(from / 1000 + 1) : from + wanted);
  const added = count - from;
  if (!added) return;
  running = { added };
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return finish();
  sentence.textContent = `We do the same ${counted(added)} more times.`;
  // The first draws are slow enough to follow one case at a time.
  const duration = added === 1 ? (from < 2 ? 6500 : 3200) : Math.min(4000, 500 * added);
  const began = performance.now();
  const tick = () => {
    const t = (performance.now() - began) / duration;
    if (t >= 1) return finish();
    if (added <= 10) paint(from + 1 + Math.floor(t * added), (t * added) % 1);
    else paint(from + Math.ceil(added ** t), 1);
    running.request = requestAnimationFrame(tick);
  };
  tick();
}

function reset() {
  finish();
  count = 0;
  paint(0, 1);
  tell(0);
}

const offered = total < 1000 ? [1, ...(total > 10 ? [10] : []), 1000] : [1, 10, 1000];
const drawButtons = offered.map((wanted) => add(buttons, "button", {
  textContent: wanted > total ? `Draw all ${total}` : `Draw ${counted(wanted)}`,
  onclick: () => advance(wanted),
}));
add(buttons, "button", { textContent: "Reset", onclick: reset });
// Enter and Space press a button, and must not also edit a cell or turn a slide. Other keys pass.
buttons.addEventListener("keydown", (event) => {
  const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
  // A deck hides the slide that it leaves, but the focus stays behind.
  if (host.closest("[hidden]")) event.target.blur();
  else if (plain && ["Enter", " "].includes(event.key)) event.stopPropagation();
});
new ResizeObserver(() => requestAnimationFrame(measure)).observe(player);
measure();
tell(0);
