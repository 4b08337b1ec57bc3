// The bottom panel: a dot for each draw's statistic, or a line for each interval.
// Values are stored as whole numbers, with one decimal more than is shown.
const pile = scene.pile;
const flagged = new Set(pile.flagged);
const total = pile.values.length;
const MOST_INTERVALS = 50;
const pileX = (frame, value) => frame.pile.x((value - pile.low) / pile.span);
const counted = (count) => count.toLocaleString("en-GB");

function valueText(value) {
  const digits = { minimumFractionDigits: pile.decimals, maximumFractionDigits: pile.decimals };
  return (Math.floor(value / 10 + 0.5) / 10 ** pile.decimals).toLocaleString("en-GB", digits).replace("-", "−");
}

// A few dots, such as the jackknife's named ones, keep their size. A full stack spills to either side.
function fewDots(frame, count) {
  const panel = frame.pile;
  const size = total > 26 ? 13 : SMALLEST_LETTERED;
  const levels = Math.floor((panel.floor - panel.top) / size);
  const dots = [];
  for (const value of pile.values.slice(0, count)) {
    for (let seat = 0; seat < 1000; seat += 1) {
      const column = Math.floor(seat / levels);
      const x = pileX(frame, value) + size * Math.ceil(column / 2) * (column % 2 ? 1 : -1);
      const y = panel.floor - size * ((seat % levels) + 0.5);
      const isTaken = dots.some(({ at }) => at[1] === y && Math.abs(at[0] - x) < size - 0.01);
      if (isTaken || x < panel.left + size / 2 || x > panel.right - size / 2) continue;
      dots.push({ at: [x, y], marked: false });
      break;
    }
  }
  return { dots, size };
}

// The dots shrink, and sit several abreast, when the tallest bin would outgrow the panel.
function packed(frame, count) {
  if (total <= 60) return fewDots(frame, count);
  const [low, high] = scene.endings[count]?.middle || [-Infinity, Infinity];
  const dots = pile.values.slice(0, count).map((value, i) => ({
    bin: Math.floor((value - pile.firstEdge) / pile.binWidth),
    marked: flagged.has(i) || value < low || value > high,
  }));
  const heights = {};
  for (const dot of [...dots].sort((a, b) => a.marked - b.marked)) {
    dot.below = heights[dot.bin] || 0;
    heights[dot.bin] = dot.below + 1;
  }
  const tallest = Math.max(1, ...Object.values(heights));
  const room = frame.pile.floor - frame.pile.top;
  const width = Math.min(24, (frame.pile.span * pile.binWidth) / pile.span);
  const single = clamp(width, 9, 16);
  let across = 1;
  while (Math.ceil(tallest / across) * (width / across) > room) across += 1;
  const size = tallest * single <= room ? single : width / across;
  if (size === single) across = 1;
  for (const dot of dots) {
    const centre = pileX(frame, pile.firstEdge + (dot.bin + 0.5) * pile.binWidth);
    const x = centre + ((dot.below % across) - (across - 1) / 2) * size;
    dot.at = [x, frame.pile.floor - (Math.floor(dot.below / across) + 0.5) * size];
  }
  return { dots, size };
}

function intervalEnds(frame, index, count) {
  const shown = Math.min(count, MOST_INTERVALS);
  const rise = Math.min(9, (frame.pile.floor - frame.pile.top) / shown);
  const y = frame.pile.floor - rise * (index - (count - shown) + 0.7);
  return pile.intervals[index].map((end) => [pileX(frame, end), y]);
}

const intervalColour = (index) => (flagged.has(index) ? colours.highlight : colours.interval);

function drawPile(layer, frame, count) {
  const panel = frame.pile;
  let tally = `${counted(count)} ${scene.noun}${count === 1 ? "" : "s"}`;
  if (pile.flaggedName && count) {
    tally = `${counted(pile.flagged.filter((i) => i < count).length)} of ${counted(count)} ${pile.flaggedName}`;
  }
  if (scene.magnified && !frame.isSlide) {
    const [left, right] = scene.magnified.map(panel.x);
    const corners = [[left, frame.draw.floor], [right, frame.draw.floor], [panel.x(1), panel.top], [panel.x(1), panel.floor], [panel.x(0), panel.floor], [panel.x(0), panel.top]];
    shape(layer, "polygon", { points: corners.join(" "), fill: "#8881" });
  }
  const title = pile.intervals && count > MOST_INTERVALS ? `The last ${MOST_INTERVALS} intervals` : scene.titles[1];
  words(layer, [panel.left, panel.title], title, "bold start");
  const tallyAt = frame.narrow ? [panel.left, panel.title + 15] : [panel.right, panel.title];
  words(layer, tallyAt, tally, frame.narrow ? "start" : "end");
  axisAcross(layer, panel, pile.axis);

  const front = shape(layer, "g");
  if (pile.intervals) {
    for (const index of range(count).slice(-MOST_INTERVALS)) {
      line(layer, intervalEnds(frame, index, count), intervalColour(index), count > 25 ? 2 : 3.5);
    }
  } else {
    const { dots, size } = packed(frame, count);
    for (const marked of [false, true]) {
      const d = dots.filter((dot) => dot.marked === marked).map((dot) => `M${dot.at}h0`).join("");
      const stroke = marked ? colours.highlight : colours.drawn;
      shape(layer, "path", { d, stroke, class: "dots", "stroke-width": 0.94 * size, "stroke-linecap": "round" });
    }
    if (scene.method === "jackknife") dots.forEach((dot, i) => disc(front, dot.at, size / 2, "statistic", nameOf(i)));
    if (count && !scene.endings[count]) {
      const [cx, cy] = dots.at(-1).at;
      shape(front, "circle", { cx, cy, r: size / 2, fill: "none", stroke: INK, "stroke-width": 2 });
    }
  }
  const x = panel.x(scene.reference.at);
  markLine(layer, [[x, panel.top], [x, panel.floor]], referenceColour);
  tag(layer, panel, [x, panel.top - 5], scene.reference.text, referenceColour);
  layer.append(front);
  const ending = scene.endings[count];
  if (ending?.middle) {
    const xs = ending.middle.map((end) => pileX(frame, end));
    line(layer, xs.map((end) => [end, panel.floor + 2]), colours.interval, 4);
    for (const end of xs) line(layer, [[end, panel.floor - 36], [end, panel.floor + 4]], colours.interval, 2);
    tag(layer, panel, [(xs[0] + xs[1]) / 2, panel.bottom - 6], ending.middleText, colours.interval);
  }
  if (ending?.pooledText) {
    const at = pileX(frame, ending.pooled);
    markLine(layer, [[at, panel.top + 22], [at, panel.floor]], colours.interval);
    tag(layer, panel, [at, panel.bottom - 6], ending.pooledText, colours.interval);
  }
}

// The statistic of draw `number`, on its way from `start` to its place in the pile.
function drawFalling(layer, frame, number, start, bar, t) {
  if (pile.intervals) {
    const ends = intervalEnds(frame, number - 1, number);
    line(layer, ends.map((end, i) => between(bar ? bar[i] : start, end, ease(t))), intervalColour(number - 1), 4);
    return;
  }
  const at = between(start, packed(frame, number).dots.at(-1).at, ease(t));
  line(layer, [start, at], colours.drawn, 1.5, { "stroke-dasharray": "2 3" });
  disc(layer, at, 8, "statistic");
}
