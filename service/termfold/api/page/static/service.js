// Calls to the server that gave this page. Every URL is relative, so a path prefix needs no setting.

const BUSY_TRIES = 5;
let apiKey = ""; // in memory only

export const usesKey = () => apiKey !== "";

class Problem extends Error {
  constructor(status, { detail, code, pointer }) {
    super(detail);
    Object.assign(this, { status, code, pointer });
  }
}

// Unlike fetch, XMLHttpRequest tells how far an upload is.
function exchange(url, { body, signal, onUpload }) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open(body ? "POST" : "GET", url);
    request.responseType = "blob";
    if (apiKey) request.setRequestHeader("Authorization", `Bearer ${apiKey}`);
    request.upload.onprogress = ({ loaded, total }) => onUpload?.(loaded / total);
    request.onload = () => resolve(request);
    request.onabort = () => reject(signal.reason);
    request.onerror = () => {
      const detail =
        "The server could not be reached, or the file has changed since you chose it. Check your connection, or choose the file again.";
      reject(new Problem(0, { detail }));
    };
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

// A proxy in front of the server answers in its own words.
async function problemOf({ status, statusText, response }, isOurs) {
  const detail =
    status === 413
      ? "The file is larger than this server takes."
      : `The server answered ${status} ${statusText}.`;
  return new Problem(status, isOurs ? JSON.parse(await response.text()) : { detail });
}

function askForKey() {
  const dialog = document.querySelector("#key");
  const input = dialog.querySelector("[type=password]");
  dialog.querySelector("p").textContent = apiKey
    ? "That key was not accepted. Try another."
    : "Ask whoever runs it for one. This page forgets it when you leave.";
  dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => {
    const closed = () => {
      if (dialog.returnValue) apiKey = input.value.trim();
      resolve(Boolean(dialog.returnValue));
    };
    dialog.addEventListener("close", closed, { once: true });
  });
}

export async function send(url, options = {}) {
  for (let busy = 0; ; ) {
    const reply = await exchange(url, options);
    if (reply.status === 200) return reply.response;
    if (reply.status === 401 && (await askForKey())) continue;
    const wait = Number(reply.getResponseHeader("Retry-After"));
    if (reply.status !== 503 || !wait || ++busy > BUSY_TRIES) {
      throw await problemOf(reply, reply.getResponseHeader("Content-Type")?.includes("problem+json"));
    }
    options.onBusy?.();
    await new Promise((resolve) => setTimeout(resolve, wait * 1000));
  }
}

const getJson = async (url) => JSON.parse(await (await send(url)).text());

async function describe() {
  const [api, reference] = await Promise.all([getJson("openapi.json"), getJson("reference")]);
  const operations = reference.operations.map((operation) => {
    const {
      parameters,
      requestBody: { content },
    } = api.paths[operation.path].post;
    const fields =
      api.components.schemas[content["application/json"].schema.$ref.split("/").pop()].properties;
    const format = parameters.findIndex(({ name }) => name === "format"); // the first option of the output
    const options = parameters.map((each, at) => ({
      ...each,
      default: fields[each.name]?.default,
      isOutput: at >= format,
    }));
    const parts = Object.keys(content["multipart/form-data"].schema.properties);
    return [operation.name, { ...operation, options, parts }];
  });
  return { ...reference, operations: Object.fromEntries(operations) };
}

// The server's reference data, and each operation with its options and parts.
let description;
export function serviceInfo() {
  description ??= describe().catch((error) => {
    description = null;
    throw error;
  });
  return description;
}
