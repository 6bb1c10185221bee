// Building blocks. Strings become text nodes, so no name in the data is ever read as markup.

export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  fill(node, ...children);
  return node;
}

// Children may be lists, and those that are null or false are skipped.
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) node.append(child);
}

export const byId = (id) => document.getElementById(id);

export function button(label, click, attributes = {}) {
  return el("button", { type: "button", click, ...attributes }, label);
}

export function copyButton(label, text) {
  const node = button(label, async () => {
    // The clipboard API is missing on plain HTTP, as inside many institutes.
    const area = el("textarea", { class: "offscreen" }, text());
    node.after(area);
    area.select();
    node.textContent = document.execCommand("copy") ? "Copied" : "Could not copy";
    area.remove();
    node.focus();
    setTimeout(() => (node.textContent = label), 1500);
  });
  return node;
}

// A row of tabs. `show` is called with the position of the chosen one, now and at each change.
export function tabs(labels, show, first = 0) {
  const choose = (chosen) => {
    buttons.forEach((each, at) => {
      each.ariaSelected = at === chosen;
      each.tabIndex = at === chosen ? 0 : -1;
    });
    show(chosen);
  };
  const buttons = labels.map((label, at) => button(label, () => choose(at), { role: "tab" }));
  const keydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = buttons.at((buttons.indexOf(event.target) + step) % buttons.length);
    next.focus();
    next.click();
  };
  choose(Math.max(first, 0));
  return el("div", { class: "tabs", role: "tablist", keydown }, buttons);
}

export function debounced(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
