// The analyses on offer, and the calls that each one makes.
import { kindOf, partsOf } from "./files.js";

const THEMES = ["Themes", "The few terms that explain each list."];
const BINARY_CUT = ["Binary cut", "Groups terms by their meaning, as simplifyEnrichment does."];
const KAPPA = ["Kappa clustering", "Groups terms by their shared genes, as Metascape does."];

// By the sort of input. The first is its default, and a plus joins two steps.
const OFFERS = {
  terms: {
    themes: THEMES,
    binary_cut: BINARY_CUT,
    kappa_hierarchical: KAPPA,
    cluster: ["Another method", "Any clustering method, or the clusters in a column of your table."],
    cutoffs: ["Choose a cutoff", "Scores binary cut at many cutoffs, and recommends one."],
    compare: ["Compare methods", "Runs binary cut beside other clustering methods."],
    metrics: ["Score my own clusters", "Scores the clusterings in the columns of your table."],
    similarity: ["Similarity of terms", "Measures how alike every two terms are."],
  },
  genes: {
    themes: THEMES,
    "enrich+binary_cut": BINARY_CUT,
    "enrich+kappa_hierarchical": KAPPA,
    enrich: ["Enriched terms only", "Every term that is significant."],
  },
  matrix: {
    compress: [
      "Functional gene clusters",
      "Cuts the tree of co-expressed genes where they share a function.",
    ],
  },
};

export const analysesFor = (sort) =>
  Object.entries(OFFERS[sort]).map(([id, [title, about]]) => ({
    id,
    sort,
    title,
    about,
    steps: id.split("+"),
  }));

// The options that choose a column, each with the role under which a result reports it.
export const COLUMNS = {
  terms: { id_column: "id", p_column: "p_value", genes_column: "genes", list_column: "list" },
  genes: { genes_column: "genes", p_column: "p_value", effect_column: "effect", list_column: "list" },
  matrix: { id_column: "gene" },
};
export const isAboutTable = (name) => /_columns?$|^sheet$/.test(name);
const SET_ELSEWHERE = ["kind", "list_names", "format", "figure", "cluster", "show_sparse"];
const OF_SCORED_GENES = ["test", "gene_max_p", "min_effect", "top_genes"];

// The options of one step that have a bearing on these files.
export function optionsOf({ id, sort, steps }, step, { operations }, files) {
  const has = (operation, name) => operations[operation].options.some((option) => option.name === name);
  return operations[step].options.filter(({ name, isOutput }) => {
    if (name === "cluster_columns") return id === "cluster" || id === "metrics";
    if (isAboutTable(name)) return step === steps[0] && (name === "sheet" || name in COLUMNS[sort]);
    if (SET_ELSEWHERE.includes(name)) return false;
    if (isOutput) return step === steps.at(-1);
    if (OF_SCORED_GENES.includes(name))
      return files.some(({ role }) => ["gene_results", "ranks"].includes(role));
    // /themes has the options for genes, and those for terms.
    return step !== "themes" || has(sort === "genes" ? "enrich" : "binary_cut", name);
  });
}

// One call for each step. The first takes the user's data, and a second the terms that the first found.
export function callsOf({ analysis, files, values }, service) {
  const kind = kindOf(files);
  return analysis.steps.map((step, at) => {
    const operation = service.operations[step];
    const options = optionsOf(analysis, step, service, files).filter(({ name }) => values.has(name));
    return {
      operation,
      options: {
        ...(kind && at === 0 && { kind }),
        ...Object.fromEntries(options.map(({ name }) => [name, values.get(name)])),
      },
      parts: partsOf(files).filter(([part]) => (part === "data" ? at === 0 : operation.parts.includes(part))),
    };
  });
}

export function urlOf({ operation, options }, output) {
  // An empty value stands for an empty list.
  const items = (value) => (value.length === 0 ? [""] : [value].flat());
  const pairs = Object.entries({ ...options, ...output }).flatMap(([name, value]) =>
    items(value).map((each) => [name, each]),
  );
  return `${operation.path.slice(1)}?${new URLSearchParams(pairs)}`;
}
