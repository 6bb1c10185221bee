// What a search matches: rows of each table, and through them clusters, terms and genes.

const WORDY = new Set(["name", "text", "words", "names"]);
const GENES = new Set(["gene", "genes"]);
const lower = (text) => text.toLowerCase();

export const rowsOf = (table) => [...table.columns[0].cells.keys()];
export const cellsOf = (table, kind) => table.columns.find((column) => column.kind === kind)?.cells;
export const keysOf = (table, row) => [cellsOf(table, "cluster")?.[row] ?? []].flat();

// The distinct values in columns of each sort, with every spelling in lower case.
function indexOf({ tables, overview, symbols }) {
  const index = { texts: new Map(), genes: new Map(), id: new Map(), list: new Map() };
  for (const { kind, cells } of [...tables, overview].flatMap((table) => table?.columns ?? [])) {
    const values = index[sortOf(kind)];
    for (const value of values ? cells.flat() : [])
      if (value && !values.has(value)) values.set(value, [value, symbols.get(value) ?? []].flat().map(lower));
  }
  const names = new Set([index.genes, index.id, index.list].flatMap((values) => [...values.values()].flat()));
  return { ...index, names, prose: lower([...index.texts.keys()].join("\n")) };
}
const sortOf = (kind) => (WORDY.has(kind) ? "texts" : GENES.has(kind) ? "genes" : kind);

// Commas and spaces part names, but not within a phrase that the report has.
function parted(query, { names, prose }) {
  const isKnown = (piece) => names.has(lower(piece)) || prose.includes(lower(piece));
  const pieces = isKnown(query) ? [query] : query.match(/[^\s,;]([^,;]*[^\s,;])?/g);
  const isSeveral = (piece) => !isKnown(piece) && piece.split(/\s+/).some((word) => names.has(lower(word)));
  const { true: several = [], false: phrases = [] } = Object.groupBy(pieces ?? [query], isSeveral);
  return { phrases, all: [...phrases, ...several.flatMap((piece) => piece.split(/\s+/))] };
}

function asWholeWords(phrases) {
  const escaped = phrases.map((phrase) => lower(phrase).replace(/[^\w\s]/g, "\\$&"));
  return new RegExp(`(?<![\\w-])(${escaped.join("|") || "(?!)"})(?![\\w-])`);
}

// The values of each sort that match. A whole name is taken as that, so that ATM finds neither ATMIN nor
// "treatment", and so is each of several.
function matches(index, query) {
  const { phrases, all } = parted(query, index);
  const [wanted, words, only] = [new Set(all.map(lower)), asWholeWords(phrases), lower(all[0])];
  const isWhole = all.length > 1 || index.names.has(only);
  const those = (values, whole, partly) =>
    new Set([...values.keys()].filter((value) => values.get(value).some(isWhole ? whole : partly)));
  const [isWanted, holds] = [(name) => wanted.has(name), (text) => text.includes(only)];
  const isAbsent = (each) =>
    !index.names.has(lower(each)) && !(phrases.includes(each) && asWholeWords([each]).test(index.prose));
  return {
    texts: those(index.texts, (text) => words.test(text), holds),
    genes: those(index.genes, isWanted, (gene) => gene.startsWith(only)),
    id: those(index.id, isWanted, holds),
    list: those(index.list, isWanted, holds),
    absent: all.length > 1 ? all.filter(isAbsent) : [],
  };
}

// Null for an empty search.
export function search(view, text) {
  const query = text.trim();
  if (!query) return null;
  view.index ??= indexOf(view);
  const matched = matches(view.index, query);
  const found = { ...matched, query, rows: new Map(), cards: new Set(), terms: new Set() };
  for (const table of [...view.tables, view.overview].filter(Boolean)) {
    const columns = table.columns.filter(({ kind }) => matched[sortOf(kind)]?.size);
    const holds = ({ kind, cells }, row) =>
      [cells[row]].flat().some((each) => matched[sortOf(kind)].has(each));
    const rows = rowsOf(table).filter((row) => columns.some((column) => holds(column, row)));
    found.rows.set(table, rows);
    if (table.marks_terms) found.terms = new Set(rows);
    for (const row of rows) for (const key of keysOf(table, row)) found.cards.add(key);
  }
  if (view.cards.length) summarise(view, found);
  return found;
}

// The first table sums up the clusters. It gains those that hold a match elsewhere, unless a list is named.
// The overview keeps the lists of its rows.
function summarise({ tables: [summary], overview }, found) {
  const listOf = (table, row) => cellsOf(table, "list")?.[row];
  const widen = (table, also) => {
    const rows = new Set(found.rows.get(table));
    found.rows.set(
      table,
      rowsOf(table).filter((row) => rows.has(row) || also(row)),
    );
  };
  const shown = new Set(found.rows.get(summary).flatMap((row) => keysOf(summary, row)));
  const isNamed = (name) => lower(found.query).includes(lower(name));
  if (shown.size && [...found.list].some(isNamed)) found.cards = shown;
  widen(summary, (row) => keysOf(summary, row).some((key) => found.cards.has(key) && !shown.has(key)));
  const lists = new Set(found.rows.get(summary).map((row) => listOf(summary, row)));
  if (overview) widen(overview, (row) => lists.has(listOf(overview, row)));
}
