// The two dialogs about a finished result: its other downloads, and its calls as code.
import { button, copyButton, el, fill } from "../../../render/report/static/dom.js";
import { fieldOf } from "./fields.js";
import { usesKey } from "./service.js";
import { curlSnippet, pythonSnippet } from "./snippets.js";

const FIGURE_FORMATS = ["pdf", "svg", "png"];
const FORMAT_NAMES = { xlsx: "Excel", cx2: "Cytoscape (CX2)", graphml: "GraphML", arrow: "Arrow" };
const sheet = document.querySelector("#sheet");

function showSheet(title, ...content) {
  sheet.querySelector("h2").textContent = title;
  fill(sheet.querySelector(":scope > div"), ...content);
  sheet.showModal();
}

export function showDownloads({ operation: { formats, options, figures }, options: set }, figure, download) {
  const choices = options.filter(
    ({ name, isOutput }) =>
      isOutput && name !== "format" && (name !== "show_sparse" || figures.includes("dendrogram")),
  );
  const given = { ...set, figure: figures.includes(figure) ? figure : figures[0] };
  const values = new Map(choices.filter(({ name }) => name in given).map(({ name }) => [name, given[name]]));
  const offer = (format) => {
    const click = () => {
      sheet.close();
      // With a cluster, the server knows which figure is meant.
      if (values.has("cluster") && values.get("figure") === given.figure) values.delete("figure");
      download({ format, ...(FIGURE_FORMATS.includes(format) && Object.fromEntries(values)) });
    };
    return button(FORMAT_NAMES[format] ?? format.toUpperCase(), click);
  };
  const data = formats.filter((format) => format !== "html" && !FIGURE_FORMATS.includes(format));
  showSheet(
    "Other downloads",
    el("h3", {}, "The whole result"),
    el("div", { class: "bar" }, data.reverse().map(offer)),
    el("h3", {}, "A figure"),
    choices.map((option) => fieldOf(option, values)),
    el("div", { class: "bar" }, FIGURE_FORMATS.map(offer)),
  );
}

export function showCode(calls) {
  const base = new URL(".", location.href).href;
  const block = (title, code) => [
    el(
      "div",
      { class: "bar" },
      el("h3", {}, title),
      copyButton("Copy", () => code),
    ),
    el("pre", { tabindex: 0, "aria-label": title }, code),
  ];
  showSheet(
    "The same call, from a script",
    el(
      "p",
      { class: "quiet" },
      "Run it in the folder that holds your files.",
      usesKey() && " Put your key in TERMFOLD_API_KEY.",
    ),
    block("curl", curlSnippet(calls, base, usesKey())),
    block("Python", pythonSnippet(calls, base, usesKey())),
  );
}
