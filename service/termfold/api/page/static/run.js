// Runs an analysis's calls.
import { urlOf } from "./analyses.js";
import { send } from "./service.js";

const STEPS = {
  themes: "Finding themes",
  enrich: "Testing genes for enrichment",
  compress: "Building the gene tree and testing its branches",
};

function post(url, parts, working, job) {
  const body = new FormData();
  for (const [part, files] of parts) for (const { file, name } of files) body.append(part, file, name);
  job.report(working);
  return send(url, {
    body,
    signal: job.signal,
    onUpload: (share) => (share < 1 ? job.report("Sending your data", share) : job.report(working)),
    onBusy: () => job.report("The server is busy. Waiting for a turn"),
  });
}

// The files, each with the kind that the server sees in it as its role.
export async function inspected(given, job) {
  const files = (await Promise.all(given)).map((each) => ({ ...each, name: each.file.name }));
  const reply = await post("inspect", [["data", files]], "Reading", job);
  return JSON.parse(await reply.text()).files.map(({ kind }, at) => ({ ...files[at], kind, role: kind }));
}

// The name of the first input, without its endings.
export const stemOf = ([{ parts }]) => Object.fromEntries(parts).data[0].name.replace(/\..*/, "") || "result";

function run(call, output, job, ...parts) {
  const working = job.title ?? STEPS[call.operation.name] ?? "Working on the terms";
  return post(urlOf(call, output), [...parts, ...call.parts], working, job);
}

// A change to the clustering's options need not repeat the enrichment.
let enrichment = { made: [] };
async function enriched(call, format, job) {
  const sent = call.parts.flatMap(([part, files]) => files.flatMap(({ file, name }) => [part, file, name]));
  const made = [urlOf(call, {}), ...sent];
  if (made.length !== enrichment.made.length || made.some((each, at) => each !== enrichment.made[at]))
    enrichment = { made };
  const replies = enrichment;
  replies[format] ??= await run(call, { format }, job);
  return replies[format];
}

export async function fetchFile(calls, output, job) {
  if (calls.length === 1) return run(calls[0], output, job);
  const terms = { file: await enriched(calls[0], "arrow", job), name: `${stemOf(calls)} terms` };
  return run(calls[1], output, job, ["data", [terms]]);
}

async function reportOf(blob, calls) {
  const html = new DOMParser().parseFromString(await blob.text(), "text/html");
  return { html, calls, root: document.importNode(html.querySelector(".report"), true) };
}

// The report of each step, with the calls that made it. Without an enriched term there is no second step.
export async function fetchReports(calls, job) {
  const first =
    calls.length > 1 && (await reportOf(await enriched(calls[0], "html", job), calls.slice(0, 1)));
  if (first && first.root.dataset.empty === "true") return [first];
  return [first, await reportOf(await fetchFile(calls, { format: "html" }, job), calls)].filter(Boolean);
}
