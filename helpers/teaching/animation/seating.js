// Where the cases' dots go, so that none covers another. seating.py does the same for the still.
const isLine = scene.layout === "line";
const isSeries = scene.layout === "series";
const everyCase = range(scene.n);
const nLanes = scene.laneNames.length || 1;
const yOf = (panel, place) => panel.floor - place * (panel.floor - panel.top);
const laneFloor = (panel, lane) => yOf(panel, 1 - (lane + 1) / nLanes);
const laneHeight = (panel) => (panel.floor - panel.top) / nLanes;
// The room below the dots, for lines that point to their true places.
const liftOf = (panel) => (scene.fanned ? Math.min(22, laneHeight(panel) / 4) : scene.written ? 9 : 2);
const isNamed = !scene.fromPopulation && !isSeries && (scene.n <= 26 || scene.method === "jackknife");
const SMALLEST_LETTERED = 15;

// A case keeps the lane of its status. In a shuffle, its position in the draw gives its group.
function laneOf(row, position = row) {
  if (scene.lanes) return scene.lanes[row];
  return nLanes > 1 && position >= scene.groups[0][1] ? 1 : 0;
}

// The dots' size, and how many sit abreast, so that the tallest stack fits.
function stackShape(panel, tallest, room) {
  const width = scene.gap * panel.span;
  const largest = Math.min(width, nLanes > 1 ? 20 : 26);
  if (scene.written) {
    const size = Math.min(largest, room - LINE_HEIGHT, Math.max(room / tallest, SMALLEST_LETTERED));
    return { size, across: 1 };
  }
  let best = { size: 0 };
  for (let across = scene.across; across <= Math.max(tallest, scene.across); across += 1) {
    const size = Math.min(largest, (width * scene.across) / across, room / Math.ceil(tallest / across));
    if (size > best.size) best = { size, across };
  }
  return best;
}

// Rows that share a column stack up. A case with too many copies gets one dot, and their count.
function stacked(panel, rows) {
  const stacks = rows.map((row, i) => [laneOf(row, i), scene.columns[row]]);
  const heights = {};
  const below = stacks.map((stack) => {
    heights[stack] = (heights[stack] || 0) + 1;
    return heights[stack] - 1;
  });
  const lift = liftOf(panel);
  const room = laneHeight(panel) - lift - 1;
  const { size, across } = stackShape(panel, Math.max(...below) + 1, room);
  const counts = stacks.map((stack) => (scene.written && heights[stack] * size > room + 0.01 ? heights[stack] : 0));
  const points = stacks.map(([lane, column], i) => {
    const seat = counts[i] ? 0 : below[i];
    const x = panel.x(column) + size * ((seat % across) - (across - 1) / 2);
    return [x, laneFloor(panel, lane) - lift - size * (Math.floor(seat / across) + 0.5)];
  });
  return { points, r: 0.48 * size, below, counts };
}

// The point nearest to `wanted` at which a dot touches none of those `taken`. Sideways comes first.
function nearestFree(panel, wanted, taken, size) {
  const isFree = ([x, y]) => taken.every(([u, v]) => (x - u) ** 2 + (y - v) ** 2 >= 0.99 * size ** 2);
  const isInside = ([x, y]) => clamp(x, panel.x(0), panel.x(1)) === x && clamp(y, panel.top, panel.floor - size / 4) === y;
  if (isFree(wanted)) return wanted;
  for (let ring = 1; ring <= 60; ring += 1) {
    for (const turn of [0, 6, 1, 5, 7, 11, 2, 4, 8, 10, 3, 9]) {
      const angle = (turn * Math.PI) / 6;
      const point = [Math.cos(angle), Math.sin(angle)].map((step, i) => wanted[i] + (step * ring * size) / 4);
      if (isInside(point) && isFree(point)) return point;
    }
  }
  return wanted;
}

const truePoint = (panel, row) => [panel.x(scene.columns[row]), yOf(panel, scene.places[row])];

// Each case is seated before any second copy, so that it sits where it does among the data.
function scattered(panel, rows, r) {
  const points = rows.map((row) => truePoint(panel, row));
  if (rows === everyCase && scene.n > 200) return { points, r };
  const isRepeat = rows.map((row, i) => rows.indexOf(row) < i);
  const taken = [];
  for (const i of range(rows.length).sort((a, b) => isRepeat[a] - isRepeat[b] || rows[a] - rows[b])) {
    points[i] = nearestFree(panel, points[i], taken, 2 * r + 1);
    taken.push(points[i]);
  }
  return { points, r };
}

// The centre of each row's dot, and their radius.
function seats(panel, rows) {
  if (isLine) return stacked(panel, rows);
  const r = isSeries || scene.n > 26 ? clamp(panel.span / 170, 2.5, 4) : onSlide() ? 7 : 8;
  if (!isSeries) return scattered(panel, rows, r);
  return { points: rows.map((row, i) => [panel.x((i + 1) / (rows.length + 1)), yOf(panel, scene.places[row])]), r };
}

// A panel keeps its latest seats, since a moving draw asks for them many times a second.
function keptSeats(panel, rows) {
  const key = rows.join();
  if (panel.kept?.key !== key) panel.kept = { key, ...seats(panel, rows) };
  return panel.kept;
}
