// Building elements. Strings only ever become text nodes and attribute values, never markup.

function assemble(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export const h = (tag, attributes, ...children) => assemble(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  assemble(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replaces the children, leaving out null, undefined and false. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

let ids = 0;
export const uniqueId = () => `id-${++ids}`;

/** Calls `tick` until it returns false or `signal` aborts. A hidden tab asks the service for nothing. */
export async function poll(signal, milliseconds, tick) {
  do await new Promise((resolve) => setTimeout(resolve, milliseconds));
  while (!signal.aborted && (document.hidden || (await tick()) !== false));
}

/** Redraws a container, and gives the focus back to the control with the same `data-key`. */
export function keepingFocus(container, redraw) {
  // Replacing a control between its press and its release would swallow the click.
  if (container.querySelector("[data-key]:active")) return;
  const key = container.contains(document.activeElement) && document.activeElement.dataset.key;
  redraw();
  if (key) container.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
}
