// The user's files. Each has the kind that the server sees in it, a role, and the name that it is sent under.
import { button, el, fill } from "../../../render/report/static/dom.js";

// For each role: its title, the part that carries it and, for a main input, its sort.
export const ROLES = {
  terms: ["Enriched terms", "data", "terms"],
  genes: ["Gene list", "data", "genes"],
  gene_results: ["Gene results", "data", "genes"],
  ranks: ["Ranking of genes", "data", "genes"],
  matrix: ["Expression matrix", "data", "matrix"],
  background: ["Background genes", "background"],
  samples: ["Samples of the matrix", "samples"],
  annotations: ["Annotations", "annotations"],
  gene_ids: ["Gene names", "gene_ids"],
  gene_sets: ["Gene sets", "gmt"],
  ontology: ["Ontology", "obo"],
  unknown: ["Not used"],
};
export const UNKNOWN = "These are no terms, genes or matrix.";

const isMain = ({ role }) => ROLES[role][1] === "data";
export const sortsOf = (files) => [...new Set(files.filter(isMain).map(({ role }) => ROLES[role][2]))];
export const kindOf = (files) => files.find((each) => isMain(each) && each.role !== each.kind)?.role;
export const partsOf = (files) =>
  Object.entries(Object.groupBy(files, ({ role }) => ROLES[role][1] ?? "")).filter(([part]) => part);

// A new input replaces the old one, and all that went with it. Any other file joins those that are there.
export function withNew(files, given, mayReplace) {
  // A table of ids names the genes of annotations or of a matrix. Without those, it is a list of them.
  const hasNamed = [...files, ...given].some(({ role }) => role === "annotations" || role === "matrix");
  const added = given.map((each) =>
    each.role === "gene_ids" && !hasNamed ? { ...each, role: "genes" } : each,
  );
  if (!mayReplace || !added.some(isMain)) return [...files, ...added];
  return files.some(isMain) ? added : [...files.filter(({ role }) => role !== "unknown"), ...added];
}

// `parts` are those that the analysis takes.
export function showFiles(files, parts, changed, renamed) {
  const canRename = files.filter(isMain).length > 1;
  const item = (each, at) => {
    const { file, role } = each;
    const setRole = ({ target }) => changed(files.with(at, { ...each, role: target.value }));
    const rename = ({ target }) => {
      each.name = target.value.trim().replace(/[/\\]/g, "_") || file.name;
      renamed();
    };
    const roles = Object.entries(ROLES).map(([value, [title]]) =>
      el("option", { value, selected: value === role }, title),
    );
    const isIdle = parts && !parts.includes(ROLES[role][1]);
    const note =
      role === "unknown" ? each.kind === role && UNKNOWN : isIdle && "This analysis does not use it.";
    const about = (what) => ({
      id: `file-${at}-${what.replaceAll(" ", "-")}`,
      "aria-label": `${what} ${file.name}`,
    });
    const name = each.name === file.name ? null : each.name;
    return el(
      "li",
      {},
      el("b", {}, file.name),
      el("select", { ...about("Role of"), change: setRole }, roles),
      button("Remove", () => changed(files.toSpliced(at, 1)), { ...about("Remove"), class: "link" }),
      canRename &&
        isMain(each) &&
        el("input", {
          ...about("New name of"),
          type: "text",
          value: name,
          placeholder: "Name in the results",
          change: rename,
        }),
      note && el("p", { class: "warning" }, note),
    );
  };
  const focused = document.activeElement.id;
  fill(document.querySelector("#given"), files.map(item));
  if (focused.startsWith("file-"))
    (document.getElementById(focused) ?? document.querySelector("#add")).focus();
}
