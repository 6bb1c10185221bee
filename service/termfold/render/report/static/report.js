// Brings a report's markup to life. The page at / calls this too, on the reports that it fetches.
import { cardPanel } from "./card.js";
import { count, counted, factList } from "./cells.js";
import { copyButton, debounced, el, fill, tabs } from "./dom.js";
import { figureOf, saveButtons } from "./figure.js";
import { unpackJson } from "./packed.js";
import { rowsOf, search } from "./search.js";
import { tableOf } from "./table.js";
import { geneTree } from "./tree.js";

const ABSENT_NAMED = 8;

// How a report's tables were read, its provenance, and the symbols of its genes.
export const aboutOf = (root) => unpackJson(root.querySelector(".about").textContent);

async function viewOf(part, { tables, symbols }, leftOut) {
  const view = await unpackJson(part.querySelector("script").textContent);
  if (leftOut.columns.length) view.tables.push(leftOut);
  const stem = `${tables[0]?.file ?? "termfold"} ${view.analysis}`;
  const pictures = [...part.querySelectorAll("template")].map(({ dataset, content }) => ({
    ...dataset,
    options: JSON.parse(dataset.options),
    svg: content.firstElementChild,
  }));
  return Object.assign(view, {
    pictures,
    symbols,
    cardByKey: new Map(view.cards.map((card) => [card.key, card])),
    fileName: (name) => `${stem} ${name}`.toLowerCase().replaceAll(" ", "-"),
  });
}

function foundInWords(view, { cards, terms, genes, rows, absent }, leftOut) {
  const sizes = { [view.overview ? "theme" : "cluster"]: cards.size, term: terms.size, gene: genes.size };
  const parts = Object.entries(sizes).flatMap(([noun, size]) => (size ? counted(size, noun) : []));
  const [all, left] = [[...rows.values()].flat().length, rows.get(leftOut)?.length ?? 0];
  if (all > left && !parts.length) parts.push(counted(all - left, "row"));
  if (left) parts.push(`${count(left)} left out`);
  if (!parts.length) return "Nothing matches";
  const rest = absent.length > ABSENT_NAMED ? ` and ${count(absent.length - ABSENT_NAMED)} more` : "";
  return (
    parts.join(", ") +
    (absent.length ? `. Not found: ${absent.slice(0, ABSENT_NAMED).join(", ")}${rest}` : "")
  );
}

// `chosen` names the figure and the table on show. It outlives a change of strategy, or of report.
// `symbols` serve where the report has none of its own. Returns the view that it starts with.
export async function startReport(root, chosen = {}, symbols = {}) {
  const find = (selector) => root.querySelector(selector);
  const parts = [...root.querySelectorAll(".part")];
  const [about, leftOut] = [await aboutOf(root), await unpackJson(find(".left-out").textContent)];
  about.symbols = new Map(Object.entries({ ...symbols, ...about.symbols }));
  const views = new Map();
  let view, found, figure;

  const open = (key) => showCard(view, key, found);
  const tree = find(".gene-tree") && (await geneTree(find(".gene-tree"), open, about.symbols));
  const showCard = cardPanel(root, tree);
  const rows = (table) => found?.rows.get(table) ?? rowsOf(table);

  function showFigures() {
    const pictures = view.pictures.filter(({ options }) => !options.cluster);
    find(".figures").hidden = !pictures.length;
    if (!pictures.length) return;
    const [body, buttons] = [el("div", { role: "tabpanel" }), el("div", { class: "bar end" })];
    const show = (at) => {
      chosen.figure = pictures[at].name;
      figure = figureOf(pictures[at], view, open);
      figure.dim(found);
      fill(body, figure.node);
      fill(buttons, saveButtons(pictures[at], view));
    };
    const first = pictures.findIndex(({ name }) => name === chosen.figure);
    const titles = pictures.map(({ title }) => title);
    const hint =
      view.cards.length > 0 && "Point at a mark to see what it is. Click it for its terms and genes.";
    const bar = el("div", { class: "bar" }, tabs(titles, show, first), buttons);
    fill(find(".figures"), bar, body, el("p", { class: "quiet" }, hint));
  }

  // The table that the reader chose, unless a search leaves it empty.
  function showTables() {
    const { overview, tables } = view;
    [find(".overview").hidden, find(".tables").hidden] = [!overview, !tables.length];
    const kept = found?.cards;
    if (overview) fill(find(".overview"), tableOf(overview, rows(overview), view, { pageSize: 30, kept }));
    if (!tables.length) return;
    const body = el("div", { role: "tabpanel" });
    const show = (at) => fill(body, tableOf(tables[at], rows(tables[at]), view));
    const labels = tables.map((table) => [
      table.title,
      " ",
      el("span", { class: "quiet" }, count(rows(table).length)),
    ]);
    const filled = tables.filter((table) => rows(table).length);
    const bar = tabs(
      labels,
      show,
      tables.indexOf(filled.find(({ title }) => title === chosen.table) ?? filled[0]),
    );
    for (const [at, tab] of [...bar.children].entries())
      tab.addEventListener("click", () => Object.assign(chosen, { table: tables[at].title }));
    fill(find(".tables"), el("div", { class: "bar" }, bar), body);
  }

  function showSearch() {
    found = search(view, find(".search").value);
    find(".found").textContent = found ? foundInWords(view, found, leftOut) : "";
    figure?.dim(found);
    tree?.update(view, found);
    showTables();
  }

  async function showView(name) {
    root.dataset.view = name;
    const part = parts.find((each) => each.dataset.name === name);
    if (!views.has(part)) views.set(part, await viewOf(part, about, leftOut));
    if (root.dataset.view !== name) return;
    [view, found] = [views.get(part), null];
    for (const each of parts) each.hidden = each !== part;
    for (const each of root.querySelectorAll(".strategies button")) each.ariaPressed = each.value === name;
    find("h1").textContent = view.headline;
    fill(find("header .facts"), factList(view.facts));
    showFigures();
    showSearch();
  }

  root.addEventListener("click", async ({ target }) => {
    const strategy = target.closest(".strategies button")?.value;
    const key = target.closest("[data-card]")?.dataset.card;
    const isSelecting = !getSelection().isCollapsed && !target.closest("button, svg");
    if (strategy) {
      root.dispatchEvent(new CustomEvent("strategy", { detail: strategy, bubbles: true }));
      await showView(strategy);
      document.title = `${view.headline} · termfold`;
    } else if (key && !target.closest(".link") && !isSelecting) open(key);
  });
  find(".to-notes")?.addEventListener("click", () => find(".notes").focus());
  find(".unplaced button")?.addEventListener("click", () => {
    const tab = find(".tables [role=tab]:last-child");
    tab.click();
    tab.focus();
    find(".tables").scrollIntoView({ block: "center" });
  });
  find(".search").addEventListener("input", debounced(showSearch, 120));
  find(".search").addEventListener("keydown", ({ key }) => key === "Enter" && tree?.step());
  for (const part of parts) {
    const text = () =>
      [...part.querySelectorAll(".methods, .papers li")].map((each) => each.textContent).join("\n\n");
    part.querySelector("h2").after(copyButton("Copy methods", text));
  }
  await showView(root.dataset.view);
  root.classList.add("ready");
  return view;
}
