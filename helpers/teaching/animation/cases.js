// The top two panels: the data, and one draw from them. `measure` places the panels.
const nameOf = (row) => (isNamed ? scene.names[row % scene.n] : "");
// A shuffled case keeps its group's shade, and a flipped one turns dark.
const isDark = (row) => row >= (scene.groups[0]?.[1] ?? scene.n);

// The positions that travel together: a cluster, a block, or else one case.
function pieces(rows, blockLength) {
  const found = [];
  rows.forEach((row, i) => {
    const starts = !isSeries || !i || scene.clusterStarts.includes(row) || i % blockLength === 0;
    if (starts) found.push([]);
    found.at(-1).push(i);
  });
  return found;
}

function drawBackdrop(layer, panel) {
  if (isLine) {
    axisAcross(layer, panel, scene.axis);
    scene.laneNames.forEach((name, lane) => {
      const y = laneFloor(panel, lane);
      const lines = wrapped(name, panel.x(0) - panel.left - 8).slice(0, 3);
      line(layer, [[panel.left, y], [panel.x(1), y]], "#8886");
      writeLines(layer, [panel.left, y - 5 - LINE_HEIGHT * (lines.length - 1)], lines, "start");
    });
    if (scene.method === "flips") line(layer, [[panel.x(0.5), panel.top], [panel.x(0.5), panel.floor]], "#888");
    return;
  }
  line(layer, [[panel.x(0), panel.top], [panel.x(0), panel.floor]], "#888");
  const isCrowded = (scene.axis.ticks.length + 1) * LINE_HEIGHT > panel.floor - panel.top;
  scene.axis.ticks.forEach(([place, text], i) => {
    if (!isCrowded || i % 2 === 0) words(layer, [panel.x(0) - 4, yOf(panel, place) + 4], text, "soft end");
  });
  words(layer, [panel.left, panel.top - 6], scene.axis.label, "start");
  if (isSeries) words(layer, [panel.x(0.5), panel.floor + 27], scene.seriesLabel);
  else axisAcross(layer, panel, scene.xAxis);
}

// A case that was moved aside to make room points to its true place.
function drawPointers(layer, panel, rows, { points, r, below }) {
  rows.forEach((row, i) => {
    const [x, y] = points[i];
    if (scene.layout === "plane") line(layer, [[x, y], truePoint(panel, row)], "#888");
    if (!scene.written || below[i]) return;
    line(layer, [[x, y + r], [panel.x(scene.places[row]), laneFloor(panel, laneOf(row, i))]], "#888");
  });
}

function labelPiece(layer, panel, rows, points) {
  const x = (points[0][0] + points.at(-1)[0]) / 2;
  const cluster = scene.clusterStarts.indexOf(rows[0]);
  const text = cluster < 0 ? `${rows[0] + 1}–${rows.at(-1) + 1}` : scene.names[cluster];
  const size = Math.min(12, (1.5 * panel.span * rows.length) / scene.n / text.length);
  if (size > (onSlide() ? 11 : 6.5)) words(layer, [x, panel.floor + 12], text, "soft").style.fontSize = size + "px";
}

// A fitted curve, and how far it misses the cases that were held out.
function drawFit(layer, panel, fit, colour) {
  const start = Math.min(...scene.columns);
  const step = (Math.max(...scene.columns) - start) / (fit.curve.length - 1);
  markLine(layer, fit.curve.map((place, i) => [panel.x(start + i * step), yOf(panel, place)]), colour);
  for (const [row, predicted] of fit.predicted) {
    const ends = [predicted, scene.places[row]].map((place) => [panel.x(scene.columns[row]), yOf(panel, place)]);
    line(layer, ends, colours.highlight, 2.5);
  }
}

// Marks the statistic among the cases, and returns the point from which it will drop.
function drawMarks(layer, panel, draw, text, colour) {
  const marks = draw?.marks || [];
  if (draw?.among !== undefined) {
    // The mark passes between the cases that it lies between, and then points to its true place.
    const x = panel.x(draw.among);
    const foot = [panel.x(marks[0]), panel.floor];
    markLine(layer, [[x, panel.top], [x, panel.floor - liftOf(panel)], foot], colour);
    tag(layer, panel, [x, panel.top - 5], text, colour);
    return foot;
  }
  if (marks.length && isLine) {
    const xs = marks.map(panel.x);
    const centre = (xs[0] + xs.at(-1)) / 2;
    xs.forEach((x, lane) => markLine(layer, [[x, laneFloor(panel, lane - 1)], [x, laneFloor(panel, lane)]], colour));
    if (nLanes > 1) line(layer, xs.map((x) => [x, laneFloor(panel, 0)]), colour, 5);
    tag(layer, panel, [centre, panel.top - 5], text, colour);
    return [centre, laneFloor(panel, 0)];
  }
  words(layer, [panel.right, panel.result], text, "bold end", legible(colour));
  if (draw?.curve) drawFit(layer, panel, draw, colour);
  if (!marks.length) return [panel.right - 20, panel.result + 10];
  const y = yOf(panel, marks[0]);
  markLine(layer, [[panel.x(0), y], [panel.x(1), y]], colour);
  return [panel.x(1), y];
}

// Each case's value stands above it, in a second row where the first is taken, if all of them fit.
function writeValues(layer, panel, points, r) {
  const group = shape(layer, "g");
  const nRows = laneHeight(panel) - liftOf(panel) - 2 * r > 2 * LINE_HEIGHT ? 2 : 1;
  const takenTo = range(nLanes).map(() => Array(nRows).fill(-Infinity));
  for (const row of [...everyCase].sort((a, b) => points[a][0] - points[b][0])) {
    const [x, y] = points[row];
    const edges = takenTo[laneOf(row)];
    const text = words(group, [x, y - r - 4], scene.written[row], "soft value");
    const half = text.getComputedTextLength() / 2 + 1.6;
    const level = edges.findIndex((edge) => edge <= x - half);
    if (level < 0) return group.remove();
    edges[level] = x + half;
    text.setAttribute("y", y - r - 4 - LINE_HEIGHT * level);
  }
}

function drawData(layer, frame) {
  const panel = frame.data;
  const seated = keptSeats(panel, everyCase);
  const { points, r } = seated;
  words(layer, [panel.left, panel.title], scene.titles[0], "bold start");
  drawBackdrop(layer, panel);
  drawBackdrop(layer, frame.draw);
  drawPointers(layer, panel, everyCase, seated);
  const marks = shape(layer, "g");
  drawMarks(marks, panel, scene.reference, scene.reference.text, referenceColour);
  for (const piece of isSeries ? pieces(everyCase, 0) : []) {
    const joined = piece.map((i) => points[i]);
    line(layer, joined, colours.data, 1.5);
    if (!scene.blockLength) labelPiece(layer, panel, piece, joined);
  }
  points.forEach(([x, y], row) => {
    if (scene.blockLength && (row === 0 || (row + 1) % (scene.n > 60 ? 20 : 10) === 0)) {
      words(layer, [x, panel.floor + 12], row + 1, "soft");
    }
    disc(layer, [x, y], r, isDark(row) ? "dark" : isNamed || nLanes > 1 ? "data" : "crowd", nameOf(row));
  });
  if (scene.written) writeValues(layer, panel, points, r);
  if (!isNamed) layer.append(marks);
}

function lookOfCopy(row) {
  if (isDark(row)) return "dark";
  return scene.groups.length ? "data" : "copy";
}

function shadeBlock(layer, panel, points) {
  const half = panel.span / (scene.n + 1) / 2;
  const size = { width: 2 * half * points.length, height: panel.floor - panel.top };
  shape(layer, "rect", { x: points[0][0] - half, y: panel.top, ...size, fill: "#8882" });
}

// Copies leave the data one after another as `progress` goes from 0 to 1.
// Returns the names of the cases that have been picked so far, when the order is worth telling.
function drawCopies(layer, frame, draw, progress) {
  const rows = draw.rows;
  const { points: homes, r: homeRadius } = keptSeats(frame.data, everyCase);
  const present = new Set(rows.map((row) => row % scene.n));
  const absent = scene.fromPopulation || isSeries ? [] : everyCase.filter((row) => !present.has(row));
  const seated = keptSeats(frame.draw, [...rows, ...absent]);
  const { points: targets, r, below, counts } = seated;
  if (progress === 1) drawPointers(layer, frame.draw, [...rows, ...absent], seated);
  const travellers = pieces(rows, scene.blockLength);
  const together = ["jackknife", "folds", "shuffle"].includes(scene.method);
  const flight = together ? 1 : Math.max(1 / travellers.length, 0.1);
  const flying = [];
  const picked = [];
  const tallies = new Map();
  travellers.forEach((piece, turn) => {
    const start = ((1 - flight) * turn) / (travellers.length - 1 || 1);
    const t = progress === 1 ? 1 : clamp((progress - start) / flight);
    if (!t) return;
    const points = piece.map((i) => between(homes[rows[i] % scene.n], targets[i], ease(t)));
    const group = shape(layer, "g");
    if (t < 1) flying.push(group);
    if (scene.blockLength && t === 1 && turn % 2 === 0) shadeBlock(group, frame.draw, points);
    if (isSeries) line(group, points, colours.drawn, 1.5);
    if (isSeries && t === 1) labelPiece(group, frame.draw, piece.map((i) => rows[i]), points);
    piece.forEach((position, i) => {
      const row = rows[position];
      const [cx, cy] = homes[row % scene.n];
      if (t < 1 && !together) {
        shape(group, "circle", { cx, cy, r: homeRadius + 1.5, fill: "none", stroke: colours.drawn, "stroke-width": 3 });
        if (!isSeries) line(group, [[cx, cy + homeRadius], points[i]], colours.drawn, 1, { opacity: 0.6 });
      } else if (scene.fromPopulation) {
        disc(group, [cx, cy], Math.max(homeRadius, 2.5), "picked");
      }
      const isCounted = t === 1 && counts?.[position] && below[position];
      if (isCounted) tallies.set(row, [points[i], below[position] + 1]);
      else disc(group, points[i], homeRadius + (r - homeRadius) * t, lookOfCopy(row), nameOf(row));
      if (scene.method === "bootstrap" && scene.n <= 12) picked.push(nameOf(row));
    });
  });
  for (const [[x, y], copies] of tallies.values()) words(layer, [x, y - r - 3], `×${copies}`, "copies");
  layer.append(...flying);
  if (progress < 1) return picked;
  absent.forEach((row, i) => disc(layer, targets[rows.length + i], r, draw.curve ? "heldOut" : "leftOut", nameOf(row)));
  // A cluster that was left out is crossed out among the data.
  scene.clusterStarts.forEach((start, cluster) => {
    const last = (scene.clusterStarts[cluster + 1] || scene.n) - 1;
    const x = (homes[start][0] + homes[last][0]) / 2;
    const y = frame.data.floor + 8;
    if (!present.has(start)) line(layer, [[x - 6, y + 5], [x + 6, y - 5]], colours.highlight, 2);
  });
  return picked;
}
