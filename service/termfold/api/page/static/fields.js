// A form field for an option, made from its description in the OpenAPI document.
import { el } from "../../../render/report/static/dom.js";
import { helpOf, labelOf } from "./words.js";

// Each control has its element and a way to read its value, which is undefined when left out.
function checkbox(option, value) {
  const node = el("input", { type: "checkbox", checked: value ?? option.default ?? false });
  return [node, () => (node.checked === Boolean(option.default) ? undefined : node.checked)];
}

function checkboxes({ ticked = [] }, choices, value = ticked) {
  const boxes = choices.map((choice) =>
    el("input", { type: "checkbox", value: choice, checked: value.includes(choice) }),
  );
  const labels = boxes.map((box) => el("label", {}, box, box.value));
  const isDefault = () => boxes.every((box) => box.checked === ticked.includes(box.value));
  const read = () => boxes.filter((box) => box.checked).map((box) => box.value);
  return [el("div", { class: "choices", role: "group" }, labels), () => (isDefault() ? undefined : read())];
}

function select(option, choices, value) {
  const others = choices.filter((choice) => choice && choice !== option.default);
  const items = others.map((choice) => el("option", { value: choice, selected: choice === value }, choice));
  const node = el(
    "select",
    {},
    el("option", { value: "" }, option.default ?? option.automatic ?? "automatic"),
    items,
  );
  return [node, () => node.value || undefined];
}

function textBox({ schema, ...option }, value) {
  const isList = schema.type === "array";
  const isNumber = ["number", "integer"].includes((schema.items ?? schema).type);
  const typed = (text) => (isNumber && Number.isFinite(Number(text)) ? Number(text) : text);
  const placeholder = isList ? "a, b, …" : (option.default ?? option.automatic ?? "automatic");
  const node = el("input", {
    type: "text",
    value: [value ?? []].flat().join(", "),
    placeholder,
    inputmode: isNumber && !isList && "decimal",
  });
  const read = (text) =>
    isList
      ? text
          .split(",")
          .map((each) => each.trim())
          .filter(Boolean)
          .map(typed)
      : typed(isNumber ? text.replace(/^0,/, "0.") : text);
  return [node, () => (node.value.trim() ? read(node.value.trim()) : undefined)];
}

function control(option, value) {
  const choices = option.choices ?? option.schema.enum;
  if (option.schema.type === "boolean") return checkbox(option, value);
  if (!choices?.length) return textBox(option, value);
  return option.schema.type === "array" ? checkboxes(option, choices, value) : select(option, choices, value);
}

// What the server accepts, for when it refuses a value.
function ruleOf({ type, items, ...limits }) {
  const words = { exclusiveMinimum: "above", minimum: "at least", maximum: "at most" };
  const bounds = Object.keys(words).filter((name) => name in limits);
  const range = bounds.map((name) => `${words[name]} ${limits[name].toLocaleString("en")}`).join(" and ");
  const noun = { number: "a number", integer: "a whole number" }[type];
  if (items) return ruleOf(items)?.replace(/^a (.*?number)/, "$1s");
  return noun && [noun, range].filter(Boolean).join(", ");
}

// The field keeps its value in `values`, and then calls `changed`.
export function fieldOf(option, values, changed) {
  const id = `${changed ? "option" : "figure"}-${option.name}`;
  const [label, rule] = [labelOf(option.name), ruleOf(option.schema)];
  const [node, read] = control(option, values.get(option.name));
  Object.assign(node, { id, ariaLabel: label }).setAttribute("aria-describedby", `${id}-help`);
  if (rule) node.dataset.rule = `${label} must be ${rule}.`;
  node.addEventListener("change", () => {
    if (read() === undefined) values.delete(option.name);
    else values.set(option.name, read());
    changed?.();
  });
  const help = el("p", { class: "quiet", id: `${id}-help` }, helpOf(option));
  return el("div", { class: "field", hidden: option.hidden }, el("label", { for: id }, label), node, help);
}
