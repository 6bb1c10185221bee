// The tree of all genes, which zooms from the whole matrix down to single rows.
import { count, rangeOf } from "./cells.js";
import { button, el } from "./dom.js";
import { cardTitle } from "./figure.js";
import { unpackBytes, unpackJson } from "./packed.js";
import { saveCanvas } from "./save.js";
import { tooltipIn } from "./tooltip.js";
import { legendOf } from "./tree-legend.js";
import { branchesOf, frameOf, paintTree } from "./tree-painter.js";

const TALLEST = 560;
const FEWEST_ROWS = 12;
const ROWS_AROUND_GENE = 30;
const EXCERPT = { width: 800, height: 440, row: 14, labels: 150 };

export async function geneTree(section, open, symbols) {
  const [described, cells] = [...section.querySelectorAll("script")].map((script) => script.textContent);
  const tree = { ...(await unpackJson(described)), levels: await unpackBytes(cells) };
  tree.branches = branchesOf(tree);
  tree.labels = tree.genes.map((gene) => (symbols.has(gene) ? `${symbols.get(gene)} (${gene})` : gene));
  const total = tree.genes.length;
  const canvas = el("canvas", {
    tabindex: 0,
    role: "img",
    "aria-label": "Gene tree. Plus and minus zoom, and the arrow keys move.",
  });
  const range = el("span", { class: "quiet", role: "status" });
  const tooltip = tooltipIn(section);
  let rows = [0, total];
  let [cards, found, frame, fileName] = [[], null, null, null];

  function show(from, to) {
    const size = Math.round(Math.min(total, Math.max(to - from, FEWEST_ROWS)));
    const start = Math.round(Math.max(0, Math.min((from + to - size) / 2, total - size)));
    rows = [start, start + size];
    range.textContent = rangeOf(...rows, total, "gene");
    if (!canvas.clientWidth) return;
    const width = canvas.clientWidth;
    frame = frameOf(tree, rows, {
      width,
      height: Math.min(TALLEST, Math.round(innerHeight * 0.6)),
      labels: Math.min(320, width * 0.4),
    });
    paintTree(canvas, tree, frame, cards, found);
  }
  const zoom = (factor, at = (rows[0] + rows[1]) / 2) => show(...rows.map((row) => at + (row - at) / factor));
  const move = (share) => show(...rows.map((row) => row + share * (rows[1] - rows[0])));

  // The gene, and the branch, sample or cluster, under the pointer.
  function target({ offsetX, offsetY }) {
    const row = Math.max(
      frame.from,
      Math.min(frame.from + Math.floor((offsetY - frame.above) / frame.rowHeight), frame.to - 1),
    );
    const card = cards.find((each) => each.rows[0] <= row && row < each.rows[1]);
    if (offsetX >= frame.right) return { row, card, isLabel: true };
    const share = (offsetX - frame.left) / (frame.right - frame.left);
    if (share >= 0) return { row, card, column: Math.floor(share * tree.samples.length) };
    const reached = (branch) =>
      branch.from <= row && row < branch.to && frame.x(branch.height) >= offsetX - 4;
    return { row, card, branch: frame.inside.findLast(reached) };
  }

  function explain(event) {
    const { row, card, column, branch } = target(event);
    if (branch)
      return tooltip.show(event, "Branch", [
        ["Genes", "count", branch.to - branch.from],
        ["Distance", "number", branch.height],
      ]);
    const facts = card ? [["Cluster", "text", cardTitle(card)]] : [];
    if (column != null) {
      const level = tree.levels[row * tree.samples.length + column] / (tree.colours.length - 1);
      const bound = level === 0 ? "at most" : level === 1 ? "at least" : "about";
      const tracks = tree.tracks.map(({ name, values }) => [name, "text", values[column]]);
      facts.push(["Sample", "text", tree.samples[column]], ...tracks, [
        "z-score",
        "text",
        `${bound} ${((2 * level - 1) * tree.limit).toFixed(1).replace("-", "−")}`,
      ]);
    }
    tooltip.show(event, tree.labels[row], facts);
  }

  let drag = null;
  const listeners = {
    pointerdown: (event) => (drag = { y: event.clientY, rows, moved: false }),
    pointermove(event) {
      if (!drag || !event.buttons || (!drag.moved && Math.abs(event.clientY - drag.y) < 5))
        return explain(event);
      drag.moved = true;
      tooltip.hide();
      show(...drag.rows.map((row) => row - (event.clientY - drag.y) / frame.rowHeight));
    },
    pointerleave: tooltip.hide,
    click(event) {
      const { row, card, branch, isLabel } = target(event);
      tooltip.hide();
      if (drag?.moved) return;
      if (isLabel && card) open(card.key);
      else if (branch) show(branch.from, branch.to);
      else zoom(4, row + 0.5);
    },
    wheel(event) {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoom(event.deltaY < 0 ? 1.25 : 0.8, target(event).row);
    },
    keydown(event) {
      const actions = {
        "+": () => zoom(2),
        "=": () => zoom(2),
        "-": () => zoom(0.5),
        ArrowUp: () => move(-0.25),
        ArrowDown: () => move(0.25),
        Home: () => show(0, total),
      };
      if (!actions[event.key] || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      actions[event.key]();
    },
  };
  for (const [name, listener] of Object.entries(listeners))
    canvas.addEventListener(name, listener, { passive: false });

  // The rows that a search found, and which of them is on show.
  let [matching, at] = [[], -1];
  function step() {
    if (!matching.length) return;
    at = (at + 1) % matching.length;
    next.textContent = `Next match (${count(at + 1)} of ${count(matching.length)})`;
    show(matching[at] - ROWS_AROUND_GENE / 2, matching[at] + ROWS_AROUND_GENE / 2);
  }
  const next = button("", step, { hidden: true });
  const controls = [
    next,
    button("Zoom in", () => zoom(2)),
    button("Zoom out", () => zoom(0.5)),
    button("Show all", () => show(0, total)),
  ];
  section.append(
    el(
      "div",
      { class: "bar" },
      el("h2", {}, "Every gene"),
      range,
      el("span", { class: "end" }),
      controls,
      button("Save PNG", () => saveCanvas(fileName("gene-tree"), canvas)),
    ),
    canvas,
    legendOf(tree),
    el("p", { class: "quiet" }, "Click a branch or the heatmap to zoom in, and drag to move."),
  );
  // Painting sets the canvas's height, so it waits for the next frame.
  new ResizeObserver(
    () => canvas.clientWidth !== frame?.width && requestAnimationFrame(() => show(...rows)),
  ).observe(canvas);

  return {
    step,
    // A search for a single gene goes to its first row.
    update(view, matches) {
      const isNewSearch = matches?.query !== found?.query;
      [cards, found, fileName] = [view.cards, matches, view.fileName];
      if (!isNewSearch) return show(...rows);
      [matching, at] = [[...tree.genes.keys()].filter((row) => found?.genes.has(tree.genes[row])), -1];
      Object.assign(next, { hidden: matching.length < 2, textContent: "First match" });
      const names = new Set(matching.map((row) => symbols.get(tree.genes[row]) ?? tree.genes[row]));
      if (names.size === 1) step();
      else show(0, total);
    },
    excerpt([from, to], matches) {
      const still = el("canvas", {
        class: "excerpt",
        role: "img",
        "aria-label": "The tree and heatmap of its genes",
      });
      const size = {
        width: EXCERPT.width,
        height: Math.min((to - from) * EXCERPT.row, EXCERPT.height),
        labels: EXCERPT.labels,
      };
      paintTree(still, tree, frameOf(tree, [from, to], size), [], matches);
      return still;
    },
    reveal([from, to]) {
      show(from, to);
      canvas.scrollIntoView({ block: "center" });
      canvas.focus();
    },
  };
}
