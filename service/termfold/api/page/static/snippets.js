// The page's calls as commands that do the same.
import { urlOf } from "./analyses.js";

const shell = (text) => `'${text.replaceAll("'", "'\\''")}'`;
// A JSON string is a Python string too.
function python(value) {
  if (typeof value === "boolean") return value ? "True" : "False";
  return Array.isArray(value) ? `[${value.map(python).join(", ")}]` : JSON.stringify(value);
}
// To curl, a comma or semicolon ends a file's name unless it is quoted, and a lone dash is standard input.
const curlName = (name, folder = "") =>
  /^\w[\w.-]*$/.test(name) ? name : `"${folder}${name.replace(/["\\]/g, "\\$&")}"`;
const isRenamed = ({ file, name }) => name !== file.name;
const curlFile = (each) =>
  curlName(each.file.name, "./") + (isRenamed(each) ? `;filename=${curlName(each.name)}` : "");

// Pasted text and examples are no files of the user's yet, so the commands make them first.
const madeFiles = (calls) => calls[0].parts.flatMap(([, files]) => files).filter((file) => file.origin);

export function curlSnippet(calls, base, usesKey) {
  const make = ({ file: { name }, origin }) =>
    origin.url ? `curl -fsSO ${shell(base + origin.url)}` : `printf %s ${shell(origin.text)} > ${name}`;
  const commands = calls.map((call, at) => {
    const isLast = at === calls.length - 1;
    const parts = call.parts.flatMap(([part, files]) =>
      files.map((file) => `-F ${shell(`${part}=@${curlFile(file)}`)}`),
    );
    return [
      `curl -sS --fail-with-body ${shell(base + urlOf(call, { format: isLast ? "html" : "arrow" }))}`,
      ...(usesKey ? ['-H "Authorization: Bearer $TERMFOLD_API_KEY"'] : []),
      ...(at > 0 ? ["-F data=@-"] : []),
      ...parts,
      ...(isLast ? ["-o report.html"] : []),
    ].join(" \\\n  ");
  });
  return [...madeFiles(calls).map(make), commands.join(" |\n")].join("\n");
}

export function pythonSnippet(calls, base, usesKey) {
  const made = madeFiles(calls);
  const make = ({ file: { name }, origin }) =>
    origin.url
      ? `urlretrieve(${python(base + origin.url)}, ${python(name)})`
      : `Path(${python(name)}).write_text(${python(origin.text)}, "utf-8")`;
  const paths = (files) => {
    const each = files.map(({ file }) => `Path(${python(file.name)})`);
    if (files.some(isRenamed))
      return `{${files.map(({ name }, at) => `${python(name)}: ${each[at]}`).join(", ")}}`;
    return files.length > 1 ? `[${each.join(", ")}]` : each[0];
  };
  const keywords = ({ operation, options }, isOutput) =>
    operation.options
      .filter((option) => option.name in options && option.isOutput === isOutput)
      .map(({ name }) => `${name}=${python(options[name])}`);
  const steps = calls.map((call, at) => {
    const files = call.parts.toSorted(([a], [b]) => (b === "data") - (a === "data"));
    const given = [
      ...(at > 0 ? ["terms"] : []),
      ...files.map(([part, each]) =>
        part === "data"
          ? paths(each)
          : `${part === "annotations" ? "annotations_file" : part}=${paths(each)}`,
      ),
      ...keywords(call, false),
    ];
    const list = given.length > 2 ? `\n${given.map((each) => `    ${each},\n`).join("")}` : given.join(", ");
    return `${at < calls.length - 1 ? "terms" : "result"} = client.${call.operation.name}(${list})`;
  });
  return [
    ...(usesKey ? ["import os"] : []),
    "from pathlib import Path",
    ...(made.some((file) => file.origin.url) ? ["from urllib.request import urlretrieve"] : []),
    "\nfrom termfold_client import Client\n",
    ...made.map(make),
    `client = Client(${python(base.replace(/\/$/, ""))}${usesKey ? ', api_key=os.environ["TERMFOLD_API_KEY"]' : ""})`,
    ...steps,
    `result.save(${['"report.html"', ...keywords(calls.at(-1), true)].join(", ")})`,
  ].join("\n");
}
