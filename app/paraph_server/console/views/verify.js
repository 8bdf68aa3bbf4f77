import { api, formOf, newIdempotencyKey, session } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { EXAMPLE_PREFIX, example } from "../lib/files.js";
import { button, card, segmented } from "../parts/controls.js";
import { dropZone } from "../parts/drop-zone.js";
import { signaturePad } from "../parts/pad.js";
import { Staged } from "../parts/staged.js";
import { empty, load, notice } from "../parts/states.js";
import { verdict } from "../parts/verdict.js";

// Examples 1 to 5 are the ones that get enrolled.
const UNSEEN_EXAMPLES = { genuine: [6, 7, 8], forgery: [1, 2, 3] };

export function verifyTab({ writer, signal }) {
  let staged = null;
  let operatingPoint = "balanced";
  const turns = { genuine: 0, forgery: 0 };
  const chosen = h("ul", { class: "samples single" });
  const problem = h("div");
  const waiting = empty(
    "Nothing checked yet",
    session.seesSignatures
      ? "The decision, the reasons and a picture of the differences appear here."
      : "The decision and the reasons appear here.",
  );
  const result = h("section", { class: "card", "aria-label": "Result", "aria-live": "polite" }, waiting);
  const pad = signaturePad(() => pad.isSigned() && stage(null));

  function stage(file) {
    staged = file && new Staged(file, { signal, onremove: () => stage(null) });
    if (file) pad.clear();
    // The last decision must not seem to be about the next signature.
    if (file || pad.isSigned()) fill(result, waiting);
    fill(chosen, staged?.element);
    fill(problem);
  }

  async function verify() {
    const file = staged?.file ?? (pad.isSigned() && pad.toFile("drawn.json"));
    if (!file) return fill(problem, notice("bad", "Sign on the pad or choose a file first."));
    // Trying again keeps the key, so that a lost reply does not make the probe a replay of itself.
    const request = {
      form: formOf(["writer_id", writer.id], ["file", file]),
      query: { picture: session.seesSignatures, operating_point: operatingPoint },
      idempotencyKey: newIdempotencyKey(),
      signal,
    };
    fill(result);
    async function compare() {
      const reply = await api.post("verify", request);
      pad.clear();
      stage(null);
      return verdict(reply, writer.samples);
    }
    await load(result, compare, "Comparing");
    result.scrollIntoView({ block: "nearest" });
  }

  const fromExamples = writer.samples.find((sample) => sample.name?.startsWith(`${EXAMPLE_PREFIX}genuine`));
  const exampleButton = (kind, label) => {
    const choose = async () =>
      stage(await example(fromExamples.modality, kind, UNSEEN_EXAMPLES[kind][turns[kind]++ % 3]));
    return button(label, choose, { tone: "quiet", "aria-label": `Use an example ${kind} signature` });
  };
  const examples = fromExamples && [
    h("span", { class: "muted" }, "Or try an example:"),
    exampleButton("genuine", "Genuine"),
    exampleButton("forgery", "Forgery"),
  ];
  const strictness = segmented(
    "Operating point",
    session.catalog.operating_points,
    operatingPoint,
    (name) => (operatingPoint = name),
  );
  const probe = card(
    null,
    h("div", { class: "stack close" }, pad.surface, h("div", { class: "row tight" }, pad.tools)),
    h(
      "div",
      { class: "stack close" },
      dropZone(([file]) => file && stage(file), { multiple: false }),
      h("div", { class: "row tight" }, examples),
    ),
    chosen,
    problem,
    h(
      "div",
      { class: "row spread bottom footer" },
      strictness,
      button("Verify", verify, { tone: "primary", symbol: "check" }),
    ),
  );
  return { element: h("div", { class: "halves" }, probe, result) };
}
