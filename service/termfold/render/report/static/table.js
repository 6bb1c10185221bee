// A table that sorts, shows a page at a time, and saves itself.
import { chip, firstOf, isNumeric, naturalOrder, rangeOf, shown } from "./cells.js";
import { button, el, fill } from "./dom.js";
import { saveCsv } from "./save.js";
import { keysOf } from "./search.js";

const CHIPS_SHOWN = 12;

// Lists sort by their length. Blanks come last in either direction.
function sortedRows(rows, { kind, cells }, direction, symbols) {
  const isList = kind !== "cluster" && cells.some(Array.isArray);
  const text = (cell) => symbols.get(cell) ?? String(cell);
  const key = isNumeric(kind) ? (cell) => Number(cell) || 0 : isList ? (items) => items.length : text;
  const compare = isNumeric(kind) || isList ? (a, b) => a - b : naturalOrder;
  const blank = (row) => cells[row] == null;
  return [...rows].sort(
    (a, b) => blank(a) - blank(b) || (blank(a) ? 0 : direction * compare(key(cells[a]), key(cells[b]))),
  );
}

// A file has titles in place of keys, and symbols in a column of their own.
function savedColumns({ title, kind, cells }, { symbols, cardByKey }) {
  const mapped = (each) => cells.map((cell) => cell && [cell].flat().map(each));
  if (kind === "profile") return [];
  if (kind === "themes") return [[title, mapped((key) => cardByKey.get(key).title)]];
  const hasSymbols = /^(id|genes?)$/.test(kind) && cells.flat().some((name) => symbols.has(name));
  const beside = hasSymbols ? [[`${title} (symbol)`, mapped((name) => symbols.get(name) ?? name)]] : [];
  return [[title, cells], ...beside];
}

// The rows that are `marked` stand out. Of a cell's themes, those that are `kept` are shown.
export function tableOf(table, rows, view, { pageSize = 25, name = table.title, marked, kept } = {}) {
  let page = 0;
  let order = rows;
  const body = el("tbody");
  const range = el("span", { class: "quiet", role: "status" });
  const turn = (step) => () => show(page + step);
  const [previous, next] = [button("Previous", turn(-1)), button("Next", turn(1))];
  const pages = Math.ceil(rows.length / pageSize);

  function cell(kind, value) {
    const card = (key) => view.cardByKey.get(key);
    if (kind === "cluster") return firstOf([value ?? []].flat(), CHIPS_SHOWN, (key) => chip(card(key)));
    if (kind !== "themes") return shown(kind, value, view.symbols);
    const keys = value.filter((key) => kept?.has(key) ?? true);
    if (!keys.length) return el("span", { class: "quiet" }, "No theme");
    const label = ({ title, flags }) => [title, flags.map((flag) => el("i", { class: "quiet" }, ` ${flag}`))];
    return firstOf(keys, CHIPS_SHOWN, (key) => chip(card(key), label(card(key))));
  }

  function line(row) {
    const keys = keysOf(table, row);
    return el(
      "tr",
      { "data-card": keys.length === 1 && keys[0], class: marked?.has(row) && "marked" },
      table.columns.map(({ kind, cells }) => el("td", { class: kind }, cell(kind, cells[row]))),
    );
  }

  function show(wanted) {
    page = Math.max(0, Math.min(wanted, pages - 1));
    const visible = order.slice(page * pageSize, (page + 1) * pageSize);
    fill(body, visible.map(line));
    range.textContent = rangeOf(page * pageSize, page * pageSize + visible.length, rows.length, "row");
    previous.ariaDisabled = page === 0;
    next.ariaDisabled = page >= pages - 1;
  }

  function heading(column) {
    const sort = () => {
      const ascending = node.ariaSort
        ? node.ariaSort !== "ascending"
        : !["count", "number", "share"].includes(column.kind);
      for (const other of headings) other.ariaSort = null;
      node.ariaSort = ascending ? "ascending" : "descending";
      order = sortedRows(rows, column, ascending ? 1 : -1, view.symbols);
      show(0);
    };
    const label = column.kind === "profile" ? column.title : button(column.title, sort);
    const node = el("th", { scope: "col", class: column.kind, title: column.help || null }, label);
    return node;
  }

  function save() {
    const columns = table.columns.flatMap((column) => savedColumns(column, view));
    const lines = order.map((row) => columns.map(([, cells]) => cells[row]));
    saveCsv(view.fileName(name), [columns.map(([title]) => title), ...lines]);
  }

  const headings = table.columns.map(heading);
  show(0);
  return el(
    "div",
    { class: "table" },
    el(
      "div",
      { class: "scroll" },
      el("table", { "aria-label": name }, el("thead", {}, el("tr", {}, headings)), body),
    ),
    el(
      "div",
      { class: "bar" },
      range,
      pages > 1 && [previous, next],
      button("Save CSV", save, { class: "end" }),
    ),
  );
}
