// Collecting signatures, drawn or from files, and enrolling them all at once.

import { api, formOf, newIdempotencyKey, path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { example } from "../lib/files.js";
import { counted } from "../lib/format.js";
import { button } from "./controls.js";
import { dropZone } from "./drop-zone.js";
import { signaturePad } from "./pad.js";
import { Staged } from "./staged.js";
import { notice } from "./states.js";

const isUsable = ({ inspection }) => inspection?.enrollable;

/** `target()` resolves to the writer's id, or to null to stop. `onexample` offers the bundled signatures. */
export function enrolForm({ signal, target, query, extras, onenrolled, onexample }) {
  let staged = [];
  let drawn = 0;
  let attempt = {};

  const list = h("ul", { class: "samples", "aria-label": "Signatures to enrol" });
  const advice = h("p", { class: "muted", role: "status" });
  const problem = h("div");
  const pad = signaturePad();
  const submit = button("Enrol and train", enrol, { tone: "primary" });

  function changed() {
    attempt = {};
    fill(problem);
    const count = staged.filter(isUsable).length;
    fill(
      advice,
      count ? `${counted(count, "signature")} ready.` : "One signature is enough.",
      count < 5 && " Five work best.",
    );
  }

  function add(files) {
    const added = files.map((file) => new Staged(file, { signal, onchange: changed, onremove: remove }));
    staged.push(...added);
    list.append(...added.map((item) => item.element));
    changed();
  }

  function remove(item) {
    staged = staged.filter((other) => other !== item);
    item.element.remove();
    changed();
    submit.focus({ preventScroll: true });
  }

  function keepDrawing() {
    if (!pad.isSigned()) return;
    add([pad.toFile(`drawn-${++drawn}.json`)]);
    pad.clear();
  }

  async function useExamples(modality) {
    add(await Promise.all([1, 2, 3, 4, 5].map((number) => example(modality, "genuine", number))));
    onexample(modality);
  }

  async function enrol() {
    keepDrawing();
    await Promise.all(staged.map((item) => item.ready));
    try {
      const unusable = staged.find((item) => !isUsable(item));
      if (!staged.length) throw new Error("Sign on the pad or choose a file first.");
      if (unusable)
        throw new Error(`${unusable.file.name} cannot be enrolled. Remove it, or crop it to the signature.`);
      const id = await target();
      if (id == null) return;
      // Pressing again after a lost reply repeats the same request, under the same key.
      const request = JSON.stringify([id, query?.()]);
      if (attempt.request !== request) attempt = { request, key: newIdempotencyKey() };
      const form = formOf(...staged.map((item) => ["files", item.file]));
      const enrolment = await api.post(path`writers/${id}/enroll`, {
        form,
        query: query?.(),
        idempotencyKey: attempt.key,
      });
      if (!signal.aborted) await onenrolled(enrolment);
    } catch (error) {
      fill(problem, notice("bad", error.message));
    }
  }

  changed();
  const examples = onexample && [
    h("span", { class: "muted" }, "Or try examples:"),
    button("Scans", () => useExamples("image"), { tone: "quiet", "aria-label": "Use example scans" }),
    button("Pen data", () => useExamples("pen"), { tone: "quiet", "aria-label": "Use example pen data" }),
  ];
  const keep = button("Sign another", keepDrawing, { symbol: "plus" });
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "capture" },
      h(
        "div",
        { class: "stack close" },
        pad.surface,
        h("div", { class: "row spread" }, h("div", { class: "row tight" }, pad.tools), keep),
      ),
      h(
        "div",
        { class: "stack close" },
        dropZone(add, { multiple: true }),
        h("div", { class: "row tight examples" }, examples),
      ),
    ),
    list,
    problem,
    h("div", { class: "row spread footer" }, advice, h("div", { class: "row bottom" }, extras, submit)),
  );
}
