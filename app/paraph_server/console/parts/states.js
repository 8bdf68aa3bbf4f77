// Loading, empty and error states, and brief messages.

import { fill, h } from "../lib/dom.js";
import { icon } from "./icons.js";

export const loading = (text = "Loading") =>
  h("div", { class: "state loading", role: "status" }, h("span", { class: "spinner" }), h("p", null, `${text}…`));

export const empty = (title, text, ...actions) =>
  h("div", { class: "state" }, h("h2", null, title), text && h("p", null, text), h("div", { class: "row" }, actions));

export const notice = (tone, ...content) =>
  h("div", { class: `notice ${tone}`, role: tone === "bad" ? "alert" : null }, icon("alert"), h("div", null, content));

function failed(error, retry) {
  const back = h("a", { class: "button", href: "#/writers" }, "Go to the writers");
  const again = h("button", { class: "button", type: "button", onclick: retry }, icon("again"), "Try again");
  const state =
    error.status === 404 ? empty("Not found", error.message, back) : empty("That did not work", error.message, again);
  state.role = "alert";
  return state;
}

const latest = new WeakMap();

/** Fills `container` with what `produce` gives. Old content stays, dimmed, meanwhile, and a later call wins. */
export async function load(container, produce, text) {
  const ticket = Symbol();
  latest.set(container, ticket);
  if (!container.querySelector(":scope > :not(.state, noscript)")) fill(container, loading(text));
  container.ariaBusy = "true";
  let content;
  try {
    content = await produce();
  } catch (error) {
    if (error.name === "AbortError") return;
    content = failed(error, () => load(container, produce, text));
  }
  if (latest.get(container) !== ticket) return;
  container.ariaBusy = null;
  fill(container, content);
}

export function toast(text, tone = "") {
  const message = h("div", { class: `toast ${tone}` }, text);
  document.getElementById("toasts").append(message);
  setTimeout(() => message.remove(), tone ? 9000 : 4000);
}
