// The note that explains what the pointer, or the keyboard, is on.
import { factList } from "./cells.js";
import { el, fill } from "./dom.js";

const GAP = 14;

export function tooltipIn(parent, symbols) {
  const node = el("div", { class: "tooltip", role: "status", hidden: true });
  parent.append(node);
  return {
    show({ clientX, clientY }, title, facts) {
      const told = facts.filter(([, kind]) => kind !== "profile");
      fill(node, el("b", {}, title), el("dl", {}, factList(told, symbols)));
      node.hidden = false;
      const place = (at, size, room) =>
        `${Math.max(4, at + GAP + size < room ? at + GAP : at - GAP - size)}px`;
      node.style.left = place(clientX, node.offsetWidth, document.documentElement.clientWidth);
      node.style.top = place(clientY, node.offsetHeight, innerHeight);
    },
    hide: () => (node.hidden = true),
  };
}
