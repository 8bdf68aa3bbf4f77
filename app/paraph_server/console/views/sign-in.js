import { session } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field } from "../parts/controls.js";
import { notice } from "../parts/states.js";

export function signInView(proceed) {
  const key = h("input", {
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "off",
    pattern: ".*\\S.*",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    session.offer(key.value.trim());
    proceed();
  };
  return h(
    "form",
    { class: "card sign-in", onsubmit },
    h("h1", null, "Sign in"),
    h("p", { class: "muted" }, "Enrol a few signatures, synthesize many more, and verify new ones."),
    field("API key", key),
    session.refusal && notice("bad", session.refusal),
    h("button", { class: "button primary" }, "Continue"),
    h(
      "p",
      { class: "muted small" },
      "The service showed a key at its first start, and ",
      h("code", null, "paraph keys create"),
      " makes another. It is kept only until this tab closes.",
    ),
  );
}
