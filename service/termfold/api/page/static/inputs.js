// The ways in: files, pasted text and examples.
import { send } from "./service.js";

// `origin` tells the code snippets where a file that is not the user's came from.
async function example(name) {
  const url = `examples/${name}`;
  return { file: new File([await send(url)], name), origin: { url } };
}

// `given` hears of files, or of promises of them, and whether they may replace the input that is there.
export function listenForInput(given) {
  const on = (selector, type, listener) => document.querySelector(selector).addEventListener(type, listener);
  const take = (files, mayReplace) =>
    files.length &&
    given(
      [...files].map((file) => ({ file })),
      mayReplace,
    );
  for (const [opener, picker] of Object.entries({ "#drop": "#files", "#add": "#more-files" })) {
    on(opener, "click", () => document.querySelector(picker).click());
    on(picker, "change", ({ target }) => {
      take(target.files, opener === "#drop");
      target.value = "";
    });
  }
  const pasted = document.querySelector("#pasted");
  const takePasted = () => {
    const text = pasted.value;
    if (text.trim()) given([{ file: new File([text], "pasted.txt"), origin: { text } }], true);
    else pasted.focus();
  };
  on("#analyse", "click", takePasted);
  on(
    "#pasted",
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && takePasted(),
  );
  for (const each of document.querySelectorAll(".examples button"))
    each.addEventListener("click", () => given(each.value.split(" ").map(example), true));
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files, true);
    });
  }
}
