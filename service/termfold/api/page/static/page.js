// The page's state: the files, the analysis and its options. Any change to them draws the report again.
import { button, byId, el } from "../../../render/report/static/dom.js";
import { analysesFor, callsOf } from "./analyses.js";
import { showFiles, sortsOf, UNKNOWN, withNew } from "./files.js";
import { listenForInput } from "./inputs.js";
import { showProblem, startJob } from "./job.js";
import { showAnalyses, showOptions, updateOptions } from "./options.js";
import { download, prepare, saveReport, showReports } from "./result.js";
import { fetchReports, inspected } from "./run.js";
import { serviceInfo } from "./service.js";
import { showCode, showDownloads } from "./sheets.js";

const isNarrow = () => matchMedia("(max-width: 56rem)").matches;
const state = { files: [], analysis: null, values: new Map() };
let service; // known once there is a file
let read; // how the last result read its input
let onShow = {}; // the figure and the table, which a redraw keeps
let drawing; // the job that makes the report on show, or the next one

async function draw(job) {
  const reports = await fetchReports(callsOf(state, service), job);
  const [report, isNew, about] = [reports.at(-1), !read, await prepare(reports, onShow)];
  job.signal.throwIfAborted();
  read = about;
  updateOptions(state, service, redraw, read);
  const { cutoff } = report.view;
  const apply = () => {
    state.values.set("cutoff", cutoff);
    update("binary_cut");
  };
  if (cutoff)
    report.root.querySelector("h1").after(button("Cluster at this cutoff", apply, { class: "primary" }));
  showReports(reports);
  if (isNew && !document.activeElement.closest(".field, li")) report.root.querySelector("h1").focus();
  return report;
}

// A report that no longer answers the options beside it must not stay.
function redraw() {
  drawing?.drop();
  if (!state.analysis) return;
  byId("stage").ariaBusy = true;
  const job = startJob(draw, redraw);
  drawing = job;
  job.done.then((report) => report || job !== drawing || showReports());
}

function sayWhatLacks(sorts) {
  const say = (title, advice) => showProblem(title, el("p", {}, advice));
  if (!state.files.length) showProblem(null);
  else if (sorts.length) say("These inputs are of different kinds", "Remove a file, or change its role.");
  else if (state.files.every(({ kind }) => kind === "unknown"))
    say(UNKNOWN, "If they are, choose the file's role.");
  else say("The main input is still missing", "Drop terms, genes or a matrix, or change a file's role.");
}

// After a change to the files or the analysis. The analysis stays, where it suits the files.
function update(wanted = state.analysis?.id) {
  const sorts = sortsOf(state.files);
  const offered = sorts.length === 1 ? analysesFor(sorts[0]) : [];
  const before = state.analysis;
  state.analysis = offered.find(({ id }) => id === wanted) ?? offered[0];
  if (state.analysis?.id !== before?.id) onShow = {};
  document.body.classList.toggle("empty", !state.files.length);
  byId("settings").hidden = !state.analysis;
  byId("other-input").open ||= !state.files.length;
  showFiles(state.files, service.operations[state.analysis?.steps[0]]?.parts, setFiles, redraw);
  redraw();
  if (!state.analysis) {
    showReports();
    return sayWhatLacks(sorts);
  }
  if (!byId("analysis").contains(document.activeElement)) showAnalyses(state.analysis, update);
  showOptions(state, service, redraw, read);
}

// What was set for an input goes with it.
function setFiles(files) {
  if (!files.some(({ file }) => state.files.some((each) => each.file === file))) {
    [state.analysis, state.values, read] = [null, new Map(), null];
    showReports();
  }
  state.files = files;
  update();
}

// Files are taken in the order given, however long each takes to read.
let reading;
function take(given, mayReplace) {
  const before = reading;
  reading = startJob(async (job) => {
    service = await serviceInfo();
    const files = await inspected(given, job);
    await before?.done;
    byId("other-input").open = Boolean(files[0].origin?.text) && !isNarrow();
    setFiles(withNew(state.files, files, mayReplace));
  });
}

// A click on Save may be what ends the typing of an option. It is meant for the report that is still to come.
async function withReport(action) {
  const job = drawing;
  const report = await job.done;
  if (job !== drawing) withReport(action);
  else if (report) action(report);
}

function holdClick(event) {
  if (!byId("stage").ariaBusy) return;
  event.stopPropagation();
  const label = event.target.closest("button")?.textContent;
  const panel = event.target.closest(".panel")?.classList[0];
  const isSame = (each) => each.textContent === label;
  if (label?.startsWith("Save"))
    withReport(({ root }) => [...root.querySelectorAll(`.${panel} button`)].find(isSame)?.click());
}

// The report switches by itself. Downloads and code follow it.
function followStrategy({ detail: strategy }) {
  state.values.set("strategy", strategy);
  showOptions(state, service, redraw, read);
  withReport((report) => {
    report.html.querySelector(".report").dataset.view = strategy;
    report.calls = callsOf(state, service);
  });
}

const showSheet = (report) =>
  showDownloads(report.calls.at(-1), onShow.figure, (output) => download(report, output));
byId("result").addEventListener("click", holdClick, true);
byId("result").addEventListener("strategy", followStrategy);
byId("save").addEventListener("click", () => withReport(saveReport));
byId("show-code").addEventListener("click", () => withReport(({ calls }) => showCode(calls)));
byId("show-downloads").addEventListener("click", () => withReport(showSheet));
byId("options").open = !isNarrow();
listenForInput(take);
