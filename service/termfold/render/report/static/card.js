// The side panel that shows one cluster in full.
import { count, factList, named } from "./cells.js";
import { button, copyButton, el, fill } from "./dom.js";
import { cardTitle, pictureOf, saveButtons } from "./figure.js";
import { cellsOf, keysOf, rowsOf } from "./search.js";
import { tableOf } from "./table.js";

const GENES_SHOWN = 2000;

function genesPart(card, found, symbols) {
  const isFound = (gene) => found?.genes.has(gene) ?? false;
  const symbol = (gene) => symbols.get(gene) ?? gene;
  const bySymbol = (a, b) => (symbols.size && !card.rows ? symbol(a).localeCompare(symbol(b)) : 0);
  const genes = [...card.genes].sort((a, b) => isFound(b) - isFound(a) || bySymbol(a, b));
  const names = genes
    .slice(0, GENES_SHOWN)
    .map((gene) => [el(isFound(gene) ? "mark" : "span", {}, named(gene, symbols)), " "]);
  const rest = genes.length - GENES_SHOWN;
  return [
    el(
      "div",
      { class: "bar" },
      el("h3", {}, `Genes (${count(genes.length)})`),
      copyButton("Copy genes", () => card.genes.join("\n")),
    ),
    el("p", { class: "gene-names" }, names, rest > 0 && `and ${count(rest)} more`),
  ];
}

// The rows that a search found come first, and then the best.
function tablePart(table, card, found, view) {
  const marked = new Set(found?.rows.get(table));
  const p = table.ranks ?? cellsOf(table, "p") ?? [];
  const rows = rowsOf(table)
    .filter((row) => keysOf(table, row)[0] === card.key)
    .sort((a, b) => marked.has(b) - marked.has(a) || (p[a] ?? 1) - (p[b] ?? 1));
  const says = ({ kind, cells }) =>
    kind !== "cluster" && rows.some((row) => cells[row] != null && cells[row].length !== 0);
  const columns = table.columns.filter(says);
  const options = { pageSize: 10, name: `${table.title} of ${card.key}`, marked };
  return rows.length > 0 && [el("h3", {}, table.title), tableOf({ columns }, rows, view, options)];
}

const keyword = ({ word, count: terms, p_value }) =>
  el("li", { title: `In ${terms} of its terms, p = ${p_value.toPrecision(2)}` }, word);

// `tree` is the gene tree, for results that have one.
export function cardPanel(parent, tree) {
  const dialog = el("dialog", { class: "card", click: (event) => event.target === dialog && dialog.close() });
  parent.append(dialog);

  return function open(view, key, found, focus = "Close") {
    const card = view.cardByKey.get(key);
    const picture = view.pictures.find(({ options }) => String(options.cluster) === key);
    const step = (label, by) => {
      const other = view.cards[view.cards.indexOf(card) + by];
      return button(label, () => other && open(view, other.key, found, label), {
        "aria-disabled": String(!other),
      });
    };
    const toTree = () => {
      dialog.close();
      tree.reveal(card.rows);
    };
    const buttons = [step("Previous", -1), step("Next", 1), card.rows && button("Zoom to its genes", toTree)];
    buttons.push(button("Close", () => dialog.close(), { class: "end" }));
    dialog.ariaLabel = cardTitle(card);
    dialog.style.setProperty("--colour", card.colour);
    const content = el(
      "div",
      {},
      el("div", { class: "bar" }, buttons),
      el("p", { class: "eyebrow" }, `${view.overview ? "Theme" : "Cluster"} ${card.key}`),
      el("h2", {}, card.title),
      card.definition && el("p", { class: "definition" }, card.definition),
      el("dl", { class: "facts" }, factList(card.facts, view.symbols)),
      picture && [pictureOf(picture), el("div", { class: "bar" }, saveButtons(picture, view))],
      !(picture && card.rows) &&
        card.keywords.length > 0 &&
        el("ul", { class: "keywords", "aria-label": "Keywords" }, card.keywords.slice(0, 12).map(keyword)),
      !picture && card.rows && tree.excerpt(card.rows, found),
      view.tables.filter((table) => table.in_cards).map((table) => tablePart(table, card, found, view)),
      card.genes.length > 0 && genesPart(card, found, view.symbols),
    );
    fill(dialog, content);
    if (!dialog.open) dialog.showModal();
    buttons.find((each) => each?.textContent === focus).focus();
  };
}
