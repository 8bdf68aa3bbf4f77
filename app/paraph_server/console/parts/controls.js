// Form controls, built on the browser's own so that keyboards and screen readers work.

import { fill, h, uniqueId } from "../lib/dom.js";
import { sentenceCase } from "../lib/format.js";
import { icon } from "./icons.js";
import { toast } from "./states.js";

/** While `action` runs the button shows a spinner and ignores presses, but keeps the focus. A failure is toasted. */
export function button(label, action, { tone = "", symbol, ...attributes } = {}) {
  const onclick = async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      if (error.name !== "AbortError") toast(error.message, "bad");
    }
    element.ariaBusy = null;
  };
  const element = h(
    "button",
    { class: `button ${tone}`, type: "button", onclick, ...attributes },
    symbol && icon(symbol),
    label,
  );
  return element;
}

export const iconButton = (symbol, label, action) =>
  button(null, action, { tone: "quiet square", symbol, "aria-label": label, title: label });

export function field(label, control, ...beside) {
  control.id ||= uniqueId();
  return h(
    "div",
    { class: "field" },
    h("label", { for: control.id }, label),
    h("div", { class: "row tight" }, control, beside),
  );
}

/** `choices` are values, or [value, label] pairs. */
const pairs = (choices) => choices.map((choice) => (Array.isArray(choice) ? choice : [choice, sentenceCase(choice)]));

export const select = (choices, chosen, onchange) =>
  h(
    "select",
    { onchange: (event) => onchange?.(event.target.value) },
    pairs(choices).map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

export function segmented(legend, choices, chosen, onchange) {
  const name = uniqueId();
  const options = pairs(choices).map(([value, label]) =>
    h(
      "label",
      null,
      h("input", { type: "radio", name, checked: value === chosen, onchange: () => onchange(value) }),
      label,
    ),
  );
  return h("fieldset", { class: "field" }, h("legend", null, legend), h("div", { class: "segmented" }, options));
}

export function slider(label, attributes, onchange) {
  const input = h("input", { type: "range", ...attributes, onchange: () => onchange(input.valueAsNumber) });
  const shown = h("span", { class: "reading", "aria-hidden": "true" });
  const show = () => fill(shown, input.valueAsNumber.toFixed(1));
  input.addEventListener("input", show);
  show();
  return field(label, input, shown);
}

/** Opens a modal dialog. Resolves to true if its main button closed it. */
export function ask({ title, content, confirm, tone = "primary" }) {
  const titleId = uniqueId();
  const actions = h(
    "div",
    { class: "row end" },
    h("button", { class: "button", type: "button", onclick: () => dialog.close() }, "Cancel"),
    h("button", { class: `button ${tone}`, type: "button", onclick: () => dialog.close("yes") }, confirm),
  );
  const dialog = h("dialog", { "aria-labelledby": titleId }, h("h2", { id: titleId }, title), content, actions);
  document.body.append(dialog);
  dialog.showModal();
  const dismiss = () => dialog.close();
  addEventListener("hashchange", dismiss);
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      removeEventListener("hashchange", dismiss);
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

export const heading = (title, subtitle, ...actions) =>
  h(
    "div",
    { class: "page-heading" },
    h("div", null, h("h1", { tabindex: -1 }, title), subtitle && h("p", { class: "muted" }, subtitle)),
    h("div", { class: "row" }, actions),
  );

export const card = (title, ...content) => h("section", { class: "card" }, title && h("h2", null, title), content);

export const table = (columns, rows) =>
  h(
    "table",
    null,
    h(
      "thead",
      null,
      h(
        "tr",
        null,
        columns.map((name) => h(name ? "th" : "td", null, name)),
      ),
    ),
    h(
      "tbody",
      null,
      rows.map((cells) =>
        h(
          "tr",
          null,
          cells.map((cell) => h("td", null, cell)),
        ),
      ),
    ),
  );
