// The page's own words for the API's options and parts.
import { button, el } from "../../../render/report/static/dom.js";
import { ROLES } from "./files.js";

// Where an option's own name would say little to a newcomer.
const LABELS = {
  alpha: "Significance level",
  annotations: "Organism",
  gene_max_p: "Highest p of a gene",
  ic: "Information content",
  max_p: "Highest p-value",
  max_size: "Largest cluster",
  max_term_size: "Largest term",
  min_effect: "Least effect",
  min_kappa: "Lowest kappa",
  min_size: "Smallest cluster",
  min_term_size: "Smallest term",
  p_column: "P-value column",
  top: "Clusters in figures",
  tree_fdr: "Tree-wide FDR",
  width: "Figure width (cm)",
};
const HELP = { annotations: "For one that is not listed, add its annotations as a file." };
const PARTS = {
  data: "input",
  obo: "an OBO file",
  gmt: "a GMT file",
  annotations: "annotations",
  background: "background",
  gene_ids: "A file of gene names",
};
const API_WORDS = /`([^`]*)`|\b([a-z_]+)=([\w:-]+(?:\.\d+)?)/g;

export const labelOf = (name) => LABELS[name] ?? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

export const helpOf = ({ name, description }) =>
  HELP[name] ??
  description
    .replace(/ Default: .*/, "")
    .replace("Left out", "By default")
    .replace(/`([^`]*)`/g, (_, word) => (Object.hasOwn(LABELS, word) ? LABELS[word] : word));

// Opens the section that holds an option's field, and returns the field.
export function reveal(name) {
  const field = document.getElementById(`option-${name}`);
  field?.closest("details")?.setAttribute("open", "");
  return field;
}

function setField(field, value) {
  if (field.type === "checkbox") field.checked = value === "true";
  else field.value = value;
  field.dispatchEvent(new Event("change"));
}

function ownWord(whole, name, value) {
  if (Object.hasOwn(PARTS, name) && !value) return PARTS[name];
  if (name === "kind" && Object.hasOwn(ROLES, value)) return `its role to “${ROLES[value][0]}”`;
  if (!document.getElementById(`option-${name}`)) return whole.includes("`") ? el("code", {}, name) : whole;
  const go = () => (value ? setField(reveal(name), value) : reveal(name).focus());
  const shown = { true: "on", false: "off" }[value] ?? value;
  return button(labelOf(name) + (value ? ` to ${shown}` : ""), go, { class: "link" });
}

// A message of the server, in which an option leads to its field, and advice such as max_p=1 applies itself.
export function inOwnWords(message) {
  const text = message.replace(" or `gene_sets`", ""); // a field of JSON, which the page has no use for
  const pieces = [];
  let end = 0;
  for (const { 0: whole, 1: quoted, 2: name, 3: value, index } of text.matchAll(API_WORDS)) {
    pieces.push(text.slice(end, index), ownWord(whole, quoted ?? name, value));
    end = index + whole.length;
  }
  return [...pieces, text.slice(end)];
}
