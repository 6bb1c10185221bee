// Saving figures and tables as files.
import { el } from "./dom.js";

const PNG_SCALE = 300 / 96;
const PNG_HEADER = 33; // bytes
// PNG's chunk pHYs, for 11,811 pixels per metre, with its length and checksum.
const AT_300_DPI = Uint8Array.from(atob("AAAACXBIWXMAAC4jAAAuIwF4pT92"), (byte) => byte.charCodeAt(0));
const MOST_PIXELS = 16e6; // the largest canvas that every browser gives
const MOST_SIDE = 16_000;

export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const svgFile = (svg) => new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });

export const saveSvg = (name, svg) => saveFile(`${name}.svg`, svgFile(svg));

export function saveCanvas(name, canvas) {
  const marked = (png) => new Blob([png.slice(0, PNG_HEADER), AT_300_DPI, png.slice(PNG_HEADER)], png);
  canvas.toBlob((png) => saveFile(`${name}.png`, marked(png)));
}

// On a sheet of the figure's own size. The document's title names the file.
export function printSvg(name, svg) {
  const [sheet, title] = [new CSSStyleSheet(), document.title];
  const printed = el("div", { class: "printed" }, document.importNode(svg, true));
  sheet.replaceSync(`@page { size: ${svg.getAttribute("width")} ${svg.getAttribute("height")}; margin: 0 }`);
  [document.adoptedStyleSheets, document.title] = [[sheet], name];
  document.body.append(printed);
  const restore = () => {
    [document.adoptedStyleSheets, document.title] = [[], title];
    printed.remove();
  };
  addEventListener("afterprint", restore, { once: true });
  print();
}

export async function savePng(name, svg) {
  const image = el("img", { src: URL.createObjectURL(svgFile(svg)) });
  await image.decode();
  const { width, height } = image;
  const scale = Math.min(
    PNG_SCALE,
    Math.sqrt(MOST_PIXELS / (width * height)),
    MOST_SIDE / Math.max(width, height),
  );
  const canvas = el("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  saveCanvas(name, canvas);
}

// An apostrophe keeps a spreadsheet from running text as a formula.
function csvCell(value) {
  if (value == null || typeof value === "number") return value ?? "";
  const text = [value].flat().join(", ");
  return `"${text.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

export function saveCsv(name, rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  saveFile(`${name}.csv`, new Blob(["\ufeff", ...lines], { type: "text/csv" }));
}
