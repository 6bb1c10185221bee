// Pieces of work, each with its progress and a way to cancel it, and what went wrong.
import { button, el, fill } from "../../../render/report/static/dom.js";
import { inOwnWords, reveal } from "./words.js";

const TITLES = {
  0: "No answer from the server",
  400: "The file could not be read",
  401: "An API key is needed",
  413: "This is too large",
  415: "The file could not be read",
  422: "Something needs a correction",
  503: "The server is busy",
  504: "This took too long",
};
const problem = document.querySelector("#problem");

export function showProblem(title, ...content) {
  fill(problem, el("h2", {}, title), content);
  problem.hidden = !title;
  problem.scrollIntoView({ block: "nearest" });
}

function showError(error, again) {
  if (error.name === "AbortError") return showProblem("Cancelled", button("Try again", again));
  const isInput = error.status >= 400 && error.status < 500 && error.status !== 401;
  const field = reveal(error.pointer?.split("/")[1]);
  if (field) field.ariaInvalid = true;
  const isOutOfRange = error.code === "invalid_option" && / cannot be '/.test(error.message);
  showProblem(
    TITLES[error.status] ?? "Something went wrong",
    el("p", {}, (isOutOfRange && field?.dataset.rule) || inOwnWords(error.message)),
    isInput
      ? el("p", { class: "quiet" }, "A file's role, its columns and the options can be changed in the panel.")
      : button("Try again", again),
  );
}

// Its `done` gives what `work` returns, or nothing after a failure. `drop` ends it without a word.
export function startJob(work, again = () => startJob(work)) {
  const controller = new AbortController();
  const [step, seconds] = [el("span", { role: "status" }), el("span", { class: "quiet" })];
  const bar = el("progress", { "aria-label": "Progress" });
  const cancel = button("Cancel", () => controller.abort(), { class: "end" });
  const node = el("div", { class: "panel bar" }, step, seconds, cancel, bar);
  const report = (text, share) => {
    step.textContent = `${text}…`;
    if (share == null) bar.removeAttribute("value");
    else bar.value = share;
  };
  const started = Date.now();
  const clock = setInterval(() => fill(seconds, `${Math.round((Date.now() - started) / 1000)} s`), 1000);
  for (const field of document.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  problem.hidden = true;
  document.querySelector("#jobs").append(node);
  report("Starting");
  const done = work({ signal: controller.signal, report })
    .catch((error) => (node.isConnected ? showError(error, again) : undefined))
    .finally(() => {
      clearInterval(clock);
      node.remove();
    });
  const drop = () => {
    node.remove();
    controller.abort();
  };
  return { done, drop };
}
