// What the colours of the gene tree's heatmap and tracks stand for.
import { naturalOrder } from "./cells.js";
import { el } from "./dom.js";

const MOST_NUMBERS = 6; // that each get a swatch
const MOST_NAMED = 3; // of the values that share a colour

function painted(kind, background) {
  const node = el("span", { class: kind });
  node.style.background = background;
  return node;
}

const ramp = (low, colours, high) =>
  el("span", {}, `${low} `, painted("ramp", `linear-gradient(90deg, ${colours})`), ` ${high}`);

function trackKey({ values, colours }) {
  const colourOf = new Map(values.map((value, at) => [value, colours[at]]));
  const levels = [...colourOf.keys()].sort(naturalOrder);
  // A column that averages several samples has all their values, and the colour of the first.
  const single = levels.filter((level) => !levels.includes(level.split(", ")[0]) || !level.includes(", "));
  const numbers = single.filter(Boolean).sort((a, b) => parseFloat(a) - parseFloat(b));
  if (numbers.length > MOST_NUMBERS && numbers.every((each) => /^[-+\de., ]+$/.test(each)))
    return ramp(
      parseFloat(numbers[0]),
      numbers.map((each) => colourOf.get(each)),
      parseFloat(numbers.at(-1)),
    );
  return [...Map.groupBy(single, (level) => colourOf.get(level))].map(([colour, its]) =>
    el(
      "span",
      {},
      painted("swatch", colour),
      its.length > MOST_NAMED ? "others" : its.join(", ") || "missing",
    ),
  );
}

export function legendOf({ tracks, colours, limit }) {
  const line = (name, key) => el("div", { class: "bar" }, el("b", {}, name), key);
  const lines = tracks.map((track) => line(track.name, trackKey(track)));
  return el(
    "div",
    { class: "legend quiet" },
    lines,
    line("z-score", ramp(`−${limit}`, colours, `+${limit}`)),
  );
}
