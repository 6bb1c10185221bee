// Makes a drawn figure interactive, through the ids of its marks.
import { button, el } from "./dom.js";
import { printSvg, savePng, saveSvg } from "./save.js";
import { keysOf } from "./search.js";
import { tooltipIn } from "./tooltip.js";

const MARK = /^(cluster|sparse|term|node)-(\d+)-\d+$/;
const MOST_SCALE = 1.6; // screen pixels for each point of the figure

export const cardTitle = (card) => `${card.key} · ${card.title}`;

// What a mark stands for: the card that it opens, its explanation, and whether a search keeps it.
function meaning(kind, number, view) {
  if (kind === "term") {
    const table = view.tables.find((each) => each.marks_terms);
    const explain = () => {
      const cells = table.columns.map((column) => [column.title, column.kind, column.cells[number]]);
      const [title, ...facts] = cells.filter(
        ([, kind, value]) => kind !== "cluster" && value != null && !Array.isArray(value),
      );
      return [title[2], facts];
    };
    return (
      table && {
        key: keysOf(table, number)[0],
        term: number,
        explain,
        isFound: (found) => found.terms.has(number),
      }
    );
  }
  const node = kind === "node" && view.nodes[number];
  const card = view.cardByKey.get(node ? node.key : `${kind === "sparse" ? "S" : ""}${number}`);
  if (card)
    return {
      key: card.key,
      explain: () => [cardTitle(card), card.facts],
      isFound: (found) => found.cards.has(card.key),
    };
  return node && { explain: () => ["Branch", node.facts], isFound: (_, nodes) => nodes.has(number) };
}

function nodesAbove(view, keys) {
  const above = new Set();
  for (const [leaf, { key }] of Object.entries(view.nodes)) {
    if (!keys.has(key)) continue;
    for (let id = Number(leaf); id != null && !above.has(id); id = view.nodes[id].parent) above.add(id);
  }
  return above;
}

// Only the service draws a PDF file. Where no page answers for it, the browser prints the figure.
export function saveButtons({ name, svg, options }, view) {
  const savePdf = ({ target }) => {
    const asked = new CustomEvent("pdf", { detail: options, bubbles: true, cancelable: true });
    if (target.dispatchEvent(asked)) printSvg(view.fileName(name), svg);
  };
  return [
    button("Save SVG", () => saveSvg(view.fileName(name), svg), { class: "end" }),
    button("Save PNG", () => savePng(view.fileName(name), svg)),
    button("Save PDF", savePdf),
  ];
}

export function pictureOf(picture) {
  const svg = document.importNode(picture.svg, true);
  svg.style.maxWidth = `${svg.viewBox.baseVal.width * MOST_SCALE}px`;
  return el("div", { class: "picture", role: "group", "aria-label": picture.title }, svg);
}

export function figureOf(picture, view, open) {
  const node = pictureOf(picture);
  const tooltip = tooltipIn(node, view.symbols);
  const marks = new Map();
  for (const element of node.querySelectorAll("g[id]")) {
    const [, kind, number] = MARK.exec(element.id) ?? [];
    const mark = kind && meaning(kind, Number(number), view);
    if (!mark) continue;
    marks.set(element, mark);
    element.classList.add("mark");
    if (mark.key) element.dataset.card = mark.key;
  }

  let current;
  function point(element, at) {
    const key = marks.get(element)?.key;
    if (key !== marks.get(current)?.key) {
      for (const [each, mark] of marks) each.classList.toggle("lit", Boolean(key) && mark.key === key);
    }
    current = element;
    if (element) tooltip.show(at, ...marks.get(element).explain());
    else tooltip.hide();
  }

  // The arrow keys visit each cluster once, or each term where there are no clusters.
  const stops = Map.groupBy(marks.keys(), (element) => marks.get(element).key ?? marks.get(element).term);
  const order = view.cards.length ? view.cards.map((card) => card.key) : [...stops.keys()];
  const route = order.flatMap((stop) => stops.get(stop)?.[0] ?? []);
  function keydown(event) {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && marks.get(current)?.key) open(marks.get(current).key);
    else if (event.key === "Escape") point(null);
    else if (step && route.length) {
      const element = route[Math.max(0, Math.min(route.indexOf(current) + step, route.length - 1))];
      element.scrollIntoView({ block: "nearest", inline: "nearest" });
      const { right, top } = element.getBoundingClientRect();
      point(element, { clientX: right, clientY: top });
    } else return;
    event.preventDefault();
  }

  node.tabIndex = 0;
  node.ariaDescription = "The arrow keys move between clusters, and Enter opens one.";
  node.addEventListener("keydown", keydown);
  node.addEventListener("pointermove", (event) => point(event.target.closest(".mark"), event));
  for (const name of ["pointerleave", "blur"]) node.addEventListener(name, () => point(null));

  function dim(found) {
    const nodes = found && nodesAbove(view, found.cards);
    node.classList.toggle("searched", Boolean(found) && marks.size > 0);
    for (const [element, mark] of marks)
      element.classList.toggle("dim", Boolean(found) && !mark.isFound(found, nodes));
  }
  return { node, dim };
}
