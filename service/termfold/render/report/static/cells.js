// How each kind of value is shown.
import { button, el, fill } from "./dom.js";

const LETTERS = 44; // of a list or a long text, until the reader asks for the rest
const LINES = 3;
const NUMERIC = new Set(["count", "number", "p", "share"]);

export const isNumeric = (kind) => NUMERIC.has(kind);
export const count = (value) => value.toLocaleString("en");
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

// The rows from `start` up to `end` that are on show, such as "26–50 of 80 rows".
export const rangeOf = (start, end, total, noun) =>
  (end - start < total ? `${count(start + 1)}–${count(end)} of ` : "") + counted(total, noun);
export const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

// A p-value below the smallest float comes as text, and so does the tick that stands for none.
function pValue(value) {
  if (value === 0) return el("span", { title: "Given as 0: too small for the tool to tell" }, "≈ 0");
  if (value >= 0.001) return String(Number(value.toPrecision(2)));
  const [mantissa, exponent] = (value.toExponential?.(1) ?? value).split("e");
  return exponent ? [`${Number(mantissa).toFixed(1)}×10`, el("sup", {}, exponent.replace("-", "−"))] : value;
}

// `all` makes what a click on `more` shows in place of `first`.
function shortened(first, more, all) {
  const showAll = () => {
    fill(node, all());
    node.tabIndex = -1;
    node.focus();
  };
  const node = el("span", {}, first, more && [" ", button(more, showAll, { class: "link" })]);
  return node;
}

export function firstOf(items, most, show) {
  const more = items.length > most && `+${count(items.length - most)} more`;
  return shortened(items.slice(0, most).map(show), more, () => items.map(show));
}

// A name as it was sent, after its symbol if that is another.
export const named = (name, symbols) =>
  symbols?.has(name) ? [symbols.get(name), " ", el("span", { class: "quiet" }, name)] : name;

function list(items, symbols) {
  const short = (item) => symbols?.get(item) ?? item;
  const first = [];
  for (const item of items)
    if (!first.length || `${first}${short(item)}`.length < LETTERS) first.push(short(item));
    else break;
  const more = items.length > first.length && `+${count(items.length - first.length)} more`;
  const all = () => items.map((item, at) => [at > 0 && ", ", named(item, symbols)]);
  return shortened(first.join(", "), more, all);
}

function sparkline(values) {
  const canvas = el("canvas", {
    class: "sparkline",
    width: 240,
    height: 48,
    role: "img",
    "aria-label": "Profile",
  });
  const pen = Object.assign(canvas.getContext("2d"), {
    lineWidth: 2,
    strokeStyle: "#2f6db0",
    lineJoin: "round",
  });
  const [low, high] = [Math.min(...values), Math.max(...values)];
  for (const [at, value] of values.entries())
    pen.lineTo(2 + (236 * at) / (values.length - 1), 46 - (44 * (value - low)) / (high - low));
  pen.stroke();
  return canvas;
}

const SHOW = {
  count,
  number: (value) =>
    value.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 }).replace("-", "−"),
  share: (value) => `${Math.round(value * 100)}%`,
  p: pValue,
  id: named,
  gene: named,
  genes: list,
  words: (items) => list(items),
  names: (items) => firstOf(items, LINES, (item) => el("div", {}, item)),
  prose: (text) =>
    text.length > 2 * LETTERS ? shortened(`${text.slice(0, LETTERS)}…`, "more", () => text) : text,
  profile: sparkline,
};

export const shown = (kind, value, symbols) => (value == null ? "" : (SHOW[kind] ?? String)(value, symbols));

export const factList = (facts, symbols) =>
  facts.map(([label, kind, value, help]) =>
    el("div", { title: help || null }, el("dt", {}, label), el("dd", {}, shown(kind, value, symbols))),
  );

// A cluster's number beside its colour. A click anywhere on something with `data-card` opens the card.
export function chip(card, label = card.key) {
  const node = el("button", { type: "button", class: "chip", "data-card": card.key }, label);
  node.ariaLabel = `Cluster ${card.key}: ${card.title}`;
  node.style.setProperty("--colour", card.colour);
  return node;
}
