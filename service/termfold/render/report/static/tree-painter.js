// Draws a range of rows of the gene tree: branches, heatmap, clusters and, once there is room, gene names.

const INK = "#1c2330";
const MUTED = "#5d6675";
const FOUND = "#ffe08a";
const LINE = 11; // the pixels that a name needs
const STRIP = 10;
const TRACK = 13;
const SAMPLE_NAME = 100;
const font = (weight) => `${weight} 11px Arial, sans-serif`;

// The rows below each merge, and where its bar is. Leaves are in dendrogram order.
export function branchesOf({ genes, children, heights }) {
  const nodes = genes.map((_, row) => ({ from: row, to: row + 1, middle: row + 0.5, height: 0 }));
  children.forEach((pair, merge) => {
    const [a, b] = pair.map((child) => nodes[child]).sort((x, y) => x.from - y.from);
    nodes.push({
      from: a.from,
      to: b.to,
      middle: (a.middle + b.middle) / 2,
      height: heights[merge],
      children: [a, b],
    });
  });
  return nodes.slice(genes.length);
}

// Where things are. `height` is that of the heatmap: sample tracks go above it, and sample names below.
export function frameOf(tree, [from, to], { width, height, labels }) {
  const inside = tree.branches.filter((branch) => branch.from >= from && branch.to <= to);
  const top = inside.reduce((most, branch) => Math.max(most, branch.height), 0) || 1;
  const left = Math.round(width * 0.18);
  const right = Math.round(width - labels);
  const pitch = (right - left) / tree.samples.length;
  const above = tree.tracks.length * TRACK;
  const longest = Math.max(...tree.samples.map((name) => name.length));
  const below = pitch >= LINE ? Math.min(SAMPLE_NAME, 20 + 7 * longest) : 0;
  const rowHeight = height / (to - from);
  const x = (distance) => left - 3 - ((left - 12) * distance) / top;
  return {
    from,
    to,
    width,
    height,
    left,
    right,
    above,
    below,
    pitch,
    rowHeight,
    inside,
    x,
    y: (row) => (row - from) * rowHeight,
  };
}

function paintBranches(pen, tree, { from, to, rowHeight, x, y }) {
  const isTiny = (node) => (node.to - node.from) * rowHeight < 3;
  pen.beginPath();
  for (const branch of tree.branches) {
    if (branch.to <= from || branch.from >= to || isTiny(branch)) continue;
    const [a, b] = branch.children;
    pen.moveTo(x(a.height), y(a.middle));
    pen.lineTo(x(branch.height), y(a.middle));
    pen.lineTo(x(branch.height), y(b.middle));
    pen.lineTo(x(b.height), y(b.middle));
  }
  Object.assign(pen, { strokeStyle: MUTED, lineWidth: rowHeight < 3 ? 0.5 : 0.9 }).stroke();
}

// Rows that share a line of pixels are averaged.
function paintHeatmap(pen, { levels, samples, colours }, { from, to, left, right, height }) {
  const columns = samples.length;
  const lines = Math.min(to - from, height);
  const rgba = colours.map((colour) =>
    [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)).concat(255),
  );
  const image = new ImageData(columns, lines);
  const firstRow = (line) => from + Math.floor((line * (to - from)) / lines);
  for (let line = 0; line < lines; line++) {
    const [start, end] = [firstRow(line), firstRow(line + 1)];
    for (let column = 0; column < columns; column++) {
      let sum = 0;
      for (let row = start; row < end; row++) sum += levels[row * columns + column];
      image.data.set(rgba[Math.round(sum / (end - start))], (line * columns + column) * 4);
    }
  }
  const source = Object.assign(document.createElement("canvas"), { width: columns, height: lines });
  source.getContext("2d").putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = columns > right - left;
  pen.drawImage(source, left, 0, right - left, height);
}

function clipped(pen, text, room) {
  let end = Math.min(text.length, 80);
  while (end > 1 && pen.measureText(text.slice(0, end)).width > room - 10) end--;
  return end < text.length ? `${text.slice(0, end)}…` : text;
}

function paintNames(pen, { genes, labels }, { from, to, right, width, height, rowHeight, y }, cards, found) {
  const named = rowHeight >= LINE;
  let left = right + STRIP + 10;
  const taken = [];
  // Earlier labels have the right of way.
  const label = (text, wanted, isFound) => {
    const middle = Math.max(LINE / 2, Math.min(wanted, height - LINE / 2));
    if (taken.some((other) => Math.abs(other - middle) < (named ? LINE - 1 : LINE + 2))) return;
    taken.push(middle);
    const line = clipped(pen, text, width - left);
    if (isFound)
      Object.assign(pen, { fillStyle: FOUND }).fillRect(
        left - 2,
        middle - 6,
        pen.measureText(line).width + 4,
        12,
      );
    Object.assign(pen, { fillStyle: INK }).fillText(line, left, middle);
  };
  Object.assign(pen, { font: font(400), textBaseline: "middle" });
  for (let row = from; row < to; row++) {
    const isFound = found?.genes.has(genes[row]);
    if (named || isFound) label(labels[row], y(row + 0.5), isFound);
  }
  if (named) {
    left += Math.max(...labels.slice(from, to).map((gene) => pen.measureText(gene).width)) + 14;
    taken.length = 0;
  }
  pen.font = font(600);
  for (const card of cards) {
    const [start, end] = [Math.max(card.rows[0], from), Math.min(card.rows[1], to)];
    if (start >= end) continue;
    pen.globalAlpha = found && !found.cards.has(card.key) ? 0.2 : 1;
    Object.assign(pen, { fillStyle: card.colour }).fillRect(
      right + 4,
      y(start),
      STRIP,
      Math.max(y(end) - y(start) - 1, 1.5),
    );
    if (width - left > 40) label(`${card.key} ${card.title}`, y((start + end) / 2));
  }
  pen.globalAlpha = 1;
}

function paintSamples(pen, { samples, tracks }, { width, height, left, right, above, below, pitch }) {
  Object.assign(pen, { font: font(400), textBaseline: "middle" });
  tracks.forEach(({ name, colours }, at) => {
    for (const [column, fillStyle] of colours.entries())
      Object.assign(pen, { fillStyle }).fillRect(left + column * pitch, at * TRACK, pitch + 0.3, TRACK - 3);
    Object.assign(pen, { fillStyle: MUTED }).fillText(
      clipped(pen, name, width - right),
      right + 4,
      (at + 0.45) * TRACK,
    );
  });
  if (!below) return;
  pen.save();
  Object.assign(pen, { fillStyle: MUTED, textAlign: "right" }).translate(left, above + height + 5);
  pen.rotate(-Math.PI / 2);
  for (const [at, name] of samples.entries()) pen.fillText(clipped(pen, name, below), 0, (at + 0.5) * pitch);
  pen.restore();
}

export function paintTree(canvas, tree, frame, cards, found) {
  const scale = Math.max(2, devicePixelRatio);
  const { width, height, above, below } = frame;
  Object.assign(canvas, { width: width * scale, height: (above + height + below) * scale });
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  Object.assign(pen, { fillStyle: "#fff" }).fillRect(0, 0, canvas.width, canvas.height);
  paintSamples(pen, tree, frame);
  pen.translate(0, above);
  pen.rect(0, 0, width, height);
  pen.clip();
  paintBranches(pen, tree, frame);
  paintHeatmap(pen, tree, frame);
  const clusters = cards.filter((card) => !card.key.startsWith("S"));
  paintNames(pen, tree, frame, clusters, found);
}
