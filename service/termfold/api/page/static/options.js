// The analysis, its options and its columns, in the side panel.
import { el, fill } from "../../../render/report/static/dom.js";
import { analysesFor, COLUMNS, isAboutTable, optionsOf } from "./analyses.js";
import { fieldOf } from "./fields.js";

// These are in plain view, though the organism only where there are genes.
const FIRST =
  "annotations test gene_max_p min_effect top_genes sources alpha method methods cutoff min_kappa measure normalize min_size max_size max_p".split(
    " ",
  );

// What this server has for an option, and what the last result did where it was left out.
function knownOf(name, { analysis, values }, { ontologies, annotations, sources, methods }, read) {
  const names = (items) => [...new Set(items.map((item) => item.name))];
  const [tables, isAutomatic] = [read?.tables ?? [], !values.has(name)];
  const automatic = (value) => (isAutomatic && value ? `auto: ${value}` : null);
  if (name === "sheet")
    return { automatic: automatic(tables[0]?.sheet), hidden: tables[0] && !tables[0].sheet };
  if (isAboutTable(name)) {
    const choices = [...new Set(tables.flatMap((table) => table.available))];
    return { choices, automatic: automatic(tables[0]?.columns[COLUMNS[analysis.sort][name]]) };
  }
  const tested = isAutomatic && read?.used.options.sources;
  return {
    ontology: { choices: names(ontologies) },
    annotations: { choices: names(annotations), automatic: automatic(read?.used.annotations) },
    sources: { choices: sources, ticked: tested || ontologies.flatMap((ontology) => ontology.sources) },
    method: { choices: methods },
    methods: { choices: methods, ticked: methods },
  }[name];
}

function fieldsOf(state, service, changed, read) {
  const { analysis, files, values } = state;
  const all = analysis.steps.flatMap((step) => optionsOf(analysis, step, service, files));
  const options = [...new Map(all.map((option) => [option.name, option])).values()];
  return options
    .sort((a, b) => FIRST.indexOf(a.name) - FIRST.indexOf(b.name))
    .map((option) => [
      option.name,
      fieldOf({ ...option, ...knownOf(option.name, state, service, read) }, values, changed),
    ]);
}

export function showOptions(state, service, changed, read) {
  const isFirst = (name) =>
    FIRST.includes(name) && (name !== "annotations" || state.analysis.sort !== "terms");
  const place = (name) => (isAboutTable(name) ? "columns" : isFirst(name) ? "options" : "more-options");
  const fields = fieldsOf(state, service, changed, read);
  for (const id of ["options", "more-options", "columns"])
    fill(
      document.querySelector(`#${id} > div`),
      fields.map(([name, field]) => place(name) === id && field),
    );
}

// Fields say what a result has read, except the one that the user is in.
export function updateOptions(state, service, changed, read) {
  for (const [name, field] of fieldsOf(state, service, changed, read)) {
    const old = document.getElementById(`option-${name}`).parentElement;
    if (!old.contains(document.activeElement) && !old.isEqualNode(field)) old.replaceWith(field);
  }
}

export function showAnalyses(chosen, choose) {
  const choice = ({ id, title, about }) => {
    const radio = {
      type: "radio",
      name: "analysis",
      value: id,
      checked: id === chosen.id,
      "aria-label": title,
    };
    const input = el("input", { ...radio, change: () => choose(id) });
    return el("label", { title: about }, input, title, el("span", { class: "quiet" }, about));
  };
  fill(document.querySelector("#analysis > div"), analysesFor(chosen.sort).map(choice));
}
