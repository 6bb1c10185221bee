// The reports on show, and the files that can be saved of them.
import { button, byId, el, fill } from "../../../render/report/static/dom.js";
import { aboutOf, startReport } from "../../../render/report/static/report.js";
import { saveFile } from "../../../render/report/static/save.js";
import { startJob } from "./job.js";
import { fetchFile, stemOf } from "./run.js";
import { inOwnWords, reveal } from "./words.js";

function fileName(calls, { format, figure, cluster, show_sparse }) {
  const words = [stemOf(calls), calls.at(-1).operation.name, figure, cluster, show_sparse && "sparse"];
  return `${words.filter(Boolean).join("-")}.${format}`;
}

// Each download is a job of its own, which no other work cancels.
export function download({ calls }, output) {
  const name = fileName(calls, output);
  startJob(async (job) =>
    saveFile(name, await fetchFile(calls, output, { ...job, title: `Making ${name}` })),
  );
}

export function saveReport({ calls, html }) {
  const text = `<!doctype html>\n${html.documentElement.outerHTML}`;
  saveFile(fileName(calls, { format: "html" }), new Blob([text], { type: "text/html" }));
}

async function start(report, ...shown) {
  const { root } = report;
  report.view = await startReport(root, ...shown);
  for (const told of root.querySelectorAll(".told")) {
    const pieces = [...told.childNodes].map((node) => node.data ?? `\`${node.textContent}\``);
    fill(told, inOwnWords(pieces.join("")));
  }
  root.addEventListener("pdf", (event) => {
    event.preventDefault();
    download(report, { format: "pdf", ...event.detail });
  });
}

// The enrichment that a clustering of genes rests on keeps its own report, a click away.
function firstStep(report) {
  const text = (selector) => report.root.querySelector(selector)?.textContent;
  const summary = [el("b", {}, `First step: ${text("h1")}.`), " ", text(".unplaced")];
  const save = button("Save the enrichment's report", () => saveReport(report));
  const warnings = [...report.root.querySelectorAll(".told.warning")];
  if (warnings.length) summary.push(" ", el("span", { class: "warning" }, text(".to-notes")));
  return el("details", { class: "panel" }, el("summary", {}, summary), save, report.root);
}

// Readies the reports of a run, and returns how the first read its input. `onShow` is the figure and the table.
export async function prepare(reports, onShow) {
  const read = await aboutOf(reports[0].root);
  for (const report of reports) await start(report, report === reports.at(-1) ? onShow : {}, read.symbols);
  const change = button("Change", () => (reveal("p_column") ?? reveal("id_column")).focus(), {
    class: "link",
  });
  reports[0].root.querySelector(".reading:has(.column)")?.append(change);
  return read;
}

export function showReports(reports = []) {
  const last = reports.at(-1);
  fill(byId("first-step"), reports.length > 1 && firstStep(reports[0]));
  fill(byId("result"), last?.root);
  byId("actions").hidden = !last;
  byId("stage").ariaBusy = null;
  document.title = last?.html.title ?? "termfold";
}
