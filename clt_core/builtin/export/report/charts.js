"use strict";
// Names from the kernel reach the page only through textContent and fillText.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const palette = getComputedStyle(document.documentElement);
const colour = (name) => palette.getPropertyValue(`--${name}`).trim();
const count = (number) => number.toLocaleString("en-US");

function size(bytes) {
  const power = Math.min(5, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${+(bytes / 1024 ** power).toPrecision(power ? 3 : 4)} ${["B", "KiB", "MiB", "GiB", "TiB", "PiB"][power]}`;
}

const microseconds = (time, digits = 3) => `${+(time / 1e6).toPrecision(digits)} \u00b5s`;

function blank(canvas, height) {
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return pen;
}

function write(pen, text, x, y, align, fill = colour("quiet")) {
  pen.textAlign = align;
  pen.fillStyle = fill;
  pen.fillText(text, x, y);
}

function showTip(event, lines) {
  const tip = byId("tip");
  tip.hidden = !lines;
  if (!lines) return;
  tip.textContent = lines.filter(Boolean).join("\n");
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}

function drawHeatMap(name) {
  const canvas = byId(name), cells = data.heat[name], ranks = data.ranks, isTime = name === "pairs";
  const measure = isTime ? 2 : +byId("measure").value;
  const left = 42, top = 32, width = canvas.clientWidth - left, height = ranks > 16 ? width : Math.min(width, 200);
  const pen = blank(canvas, top + height + 24), across = width / ranks, down = height / ranks, gap = +(down >= 5);
  const most = cells.reduce((found, cell) => Math.max(found, cell[measure]), 0);
  const show = isTime ? microseconds : measure === 2 ? size : count, shade = (share) => 0.1 + 0.9 * share, full = colour(name);
  pen.fillStyle = "#f4f6f9";
  pen.fillRect(left, top, width, height);
  for (const cell of cells) {
    const x = left + cell[1] * across, y = top + cell[0] * down, share = most ? cell[measure] / most : 0;
    pen.globalAlpha = shade(share);
    pen.fillStyle = full;
    pen.fillRect(x, y, across - gap, down - gap);
    pen.globalAlpha = 1;
    if (down < 14) continue;
    const text = show(cell[measure]), ink = name !== "control" && share > 0.6 ? "#fff" : colour("ink");
    const label = [text, text.replace(/ |iB|\u00b5s/g, "")].find((form) => pen.measureText(form).width < across - 4);
    if (label) write(pen, label, x + across / 2, y + down / 2, "center", ink);
  }
  for (let rank = 0; rank < ranks; rank += 2 ** Math.max(0, Math.ceil(Math.log2(ranks / 12)))) {
    write(pen, rank, left + (rank + 0.5) * across, top - 8, "center");
    write(pen, rank, left - 6, top + (rank + 0.5) * down, "right");
  }
  write(pen, "rank whose memory is read or written", left + width / 2, 7, "center");
  const base = top + height + 14;
  write(pen, most ? "0" : "none", left, base, "left");
  if (most) write(pen, show(most), left + 120, base, "left");
  pen.fillStyle = full;
  for (let step = 0; most && step < 20; step++) {
    pen.globalAlpha = shade(step / 19);
    pen.fillRect(left + 13 + step * 5, base - 4, 5, 8);
  }
  pen.globalAlpha = 1;
  pen.rotate(-Math.PI / 2);
  write(pen, "issuing rank", -top - height / 2, 7, "center");
  canvas.onpointermove = (event) => {
    const rank = Math.floor((event.offsetY - top) / down), peer = Math.floor((event.offsetX - left) / across);
    const cell = cells.find((found) => found[0] === rank && found[1] === peer);
    if (!cell) return showTip(event, null);
    const figures = isTime
      ? `${microseconds(cell[2], 4)}: first request at ${microseconds(cell[3], 4)}, last done at ${microseconds(cell[4], 4)}`
      : `bytes: ${count(cell[2])}, requests: ${count(cell[3])}`;
    showTip(event, [`rank ${rank} at rank ${peer}`, figures]);
  };
  canvas.onpointerleave = (event) => showTip(event, null);
}

const { lanes, texts, categories, timed, columns } = data.timeline;
const slices = columns.lane.map((_, index) => {
  const slice = {};
  for (const name in columns) slice[name] = columns[name][index];
  slice.category = categories[slice.category];
  return slice;
});
const criticalPath = slices.filter((slice) => slice.critical).sort((a, b) => a.end - b.end);
const layers = ["wait", "local", "payload", "poll", "control", "blocked"].map((name) => slices.filter((s) => s.category === name));
const present = categories.filter((name) => slices.some((slice) => slice.category === name));
const duration = slices.reduce((found, slice) => Math.max(found, slice.end), 1);
const view = { from: 0, to: duration, rank: -1, left: 0, width: 1, rows: [], hovered: null };
const moment = (time) => (timed ? `${+(time / 1e6).toFixed(4)} \u00b5s` : `step ${+time.toFixed(1)}`);
const xOf = (time) => view.left + ((time - view.from) / (view.to - view.from)) * view.width;
const timeAt = (x) => view.from + ((x - view.left) / view.width) * (view.to - view.from);

// Gives each shown lane a row, and returns the labelled bands: one for each rank, or for each lane of one rank.
// Where a rank's lanes do not fit in its band, they share one row for each category.
function arrangeRows() {
  const ofRank = Array.from({ length: data.ranks }, () => []);
  lanes.forEach(([rank], lane) => ofRank[rank].push(lane));
  const bands = view.rank < 0
    ? ofRank.map((members, rank) => ({ label: `rank ${rank}`, members }))
    : ofRank[view.rank].map((lane) => ({ label: lanes[lane][1], members: [lane] }));
  const roomy = Math.max(11, 3 * present.length + 2, Math.min(110, Math.floor(400 / bands.length)));
  const height = Math.min(view.rank < 0 ? roomy : 16, 16000 / bands.length); // browsers limit a canvas's size
  const padding = height > 20 ? 3 : 1;
  view.shared = view.rank < 0 && bands.some(({ members }) => 3 * members.length > height - 2 * padding);
  view.rows = [];
  bands.forEach(({ members }, band) => {
    const rows = view.shared ? present : members, each = Math.max(1, Math.floor((height - 2 * padding) / rows.length));
    const top = band * height + Math.floor((height - each * rows.length) / 2);
    const row = (key) => ({ y: top + rows.indexOf(key) * each, height: each > 3 ? each - 1 : each });
    for (const lane of members) {
      view.rows[lane] = Object.fromEntries(present.map((name) => [name, row(view.shared ? name : lane)]));
    }
  });
  return { bands, height };
}

const rowOf = (slice) => view.rows[slice.lane]?.[slice.category];

function boxOf(slice) {
  const row = rowOf(slice);
  if (!row || slice.end < view.from || slice.start > view.to) return null;
  const x = Math.max(xOf(slice.start), view.left - 3), width = Math.min(xOf(slice.end), view.left + view.width + 3) - x;
  return [x, row.y, width > 3 ? width - 1 : Math.max(width, 1), row.height];
}

function link(pen, source, target, time) {
  const from = rowOf(source), to = rowOf(target);
  if (!from || !to) return;
  pen.moveTo(xOf(source.end), from.y + from.height / 2);
  pen.lineTo(xOf(Math.max(time, source.end)), to.y + to.height / 2);
}

function drawAxis() {
  const pen = blank(byId("axis"), 22), rough = (view.to - view.from) / (view.width / 110);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(1, decade * [1, 2, 5, 10].find((factor) => factor * decade >= rough));
  for (let time = Math.ceil(view.from / step) * step; time <= view.to; time += step) {
    if (xOf(time) + 50 < view.left + view.width) write(pen, moment(time), xOf(time) + 4, 12, "left");
    pen.fillStyle = colour("quiet");
    pen.fillRect(Math.round(xOf(time)), 8, 1, 14);
  }
  const shared = view.shared ? " Darker means more at once." : "";
  byId("window").textContent = `Showing ${moment(view.from)} to ${moment(view.to)}.${shared}`;
}

function drawTimeline() {
  const canvas = byId("timeline"), { bands, height } = arrangeRows(), total = Math.max(bands.length * height, 20);
  const pen = blank(canvas, total);
  view.left = view.rank < 0 ? 58 : 150;
  view.width = canvas.clientWidth - view.left - 3;
  view.band = height;
  drawAxis();
  bands.forEach(({ label }, band) => {
    pen.fillStyle = band % 2 ? "#fff" : "#f6f8fb";
    pen.fillRect(0, band * height, canvas.clientWidth, height);
    write(pen, label, 4, (band + 0.5) * height, "left");
  });
  pen.beginPath();
  pen.rect(view.left - 1, 0, view.width + 4, total);
  pen.clip();
  const dimmed = byId("only-critical").checked;
  for (const layer of layers.filter((found) => found.length)) {
    pen.fillStyle = colour(layer[0].category);
    for (const slice of layer) {
      const box = boxOf(slice);
      if (!box) continue;
      pen.globalAlpha = slice.critical || slice.category === "blocked" ? 1 : (dimmed ? 0.12 : 1) * (view.shared ? 0.3 : 1);
      pen.fillRect(...box);
    }
  }
  pen.globalAlpha = 1;
  pen.strokeStyle = colour("critical");
  pen.lineWidth = 1.5;
  pen.beginPath();
  criticalPath.forEach((slice, position) => {
    // What a poll spent waiting for the slice before it is not part of the path.
    const start = Math.min(slice.end, Math.max(slice.start, criticalPath[position - 1]?.end ?? 0));
    const box = boxOf(slice.category === "poll" ? { ...slice, start } : slice), next = criticalPath[position + 1];
    if (box && slice.category !== "wait") pen.rect(...box);
    if (next) link(pen, slice, next, next.start);
  });
  pen.stroke();
  if (!view.hovered) return;
  pen.strokeStyle = colour("ink");
  pen.beginPath();
  for (const slice of [view.hovered, slices[view.hovered.releasedBy]]) {
    if (slice && boxOf(slice)) pen.rect(...boxOf(slice));
  }
  if (view.hovered.releasedBy >= 0) link(pen, slices[view.hovered.releasedBy], view.hovered, view.hovered.end);
  pen.stroke();
}

function showWindow(from, span) {
  view.from = Math.max(0, Math.min(from, duration - span));
  view.to = view.from + span;
  drawTimeline();
}

function zoom(factor, centre = (view.from + view.to) / 2) {
  const old = view.to - view.from, span = Math.min(duration, Math.max(old * factor, timed ? 2000 : 4));
  showWindow(centre - ((centre - view.from) * span) / old, span);
}

function sliceAt(x, y) {
  for (const layer of [...layers].reverse()) {
    const found = layer.find((slice) => {
      const box = boxOf(slice);
      return box && x >= box[0] - 1 && x <= box[0] + box[2] + 1 && y >= box[1] && y <= box[1] + box[3];
    });
    if (found) return found;
  }
  return null;
}

function describe(slice) {
  const where = (found) => `rank ${lanes[found.lane][0]}, ${lanes[found.lane][1]}`, source = slices[slice.releasedBy];
  return [
    (slice.members > 1 ? `${count(slice.members)} ${slice.category} actions` : texts[slice.name]) + (slice.bytes ? `, ${size(slice.bytes)}` : ""),
    where(slice),
    `${moment(slice.start)} to ${moment(slice.end)}${slice.critical ? ", on the critical path" : ""}`,
    source && `released by ${where(source)}`,
    texts[slice.site],
  ];
}

function showRank(rank) {
  byId("rank").value = view.rank = rank;
  drawTimeline();
}

function connectTimeline() {
  const canvas = byId("timeline");
  let grabbed = null;
  for (let rank = 0; rank < data.ranks; rank++) byId("rank").add(new Option(`rank ${rank}`, rank));
  byId("rank").onchange = (event) => showRank(+event.target.value);
  byId("zoom-in").onclick = () => zoom(0.5);
  byId("zoom-out").onclick = () => zoom(2);
  byId("fit").onclick = () => showWindow(0, duration);
  byId("only-critical").onchange = drawTimeline;
  canvas.ondblclick = (event) => event.offsetX > view.left && zoom(0.4, timeAt(event.offsetX));
  canvas.onclick = (event) => {
    if (event.offsetX < view.left) showRank(view.rank < 0 ? Math.min(data.ranks - 1, Math.floor(event.offsetY / view.band)) : -1);
  };
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(event.deltaY > 0 ? 1.25 : 0.8, timeAt(event.offsetX));
  }, { passive: false });
  canvas.onpointerdown = (event) => { grabbed = timeAt(event.offsetX); };
  canvas.onpointermove = (event) => {
    if (event.buttons && grabbed !== null) {
      showTip(event, null);
      return showWindow(view.from + grabbed - timeAt(event.offsetX), view.to - view.from);
    }
    const slice = event.offsetX > view.left ? sliceAt(event.offsetX, event.offsetY) : null;
    showTip(event, slice && describe(slice));
    if (slice === view.hovered) return;
    view.hovered = slice;
    drawTimeline();
  };
  canvas.onpointerleave = (event) => { grabbed = null; showTip(event, null); };
}

function drawAll() {
  drawHeatMap("payload");
  drawHeatMap("control");
  if (data.heat.pairs.length) drawHeatMap("pairs");
  drawTimeline();
}

byId("pairs-panel").hidden = !data.heat.pairs.length;
byId("blocked-key").hidden = !present.includes("blocked");
connectTimeline();
byId("measure").onchange = drawAll;
addEventListener("resize", drawAll);
drawAll();
document.body.dataset.drawn = slices.length;
