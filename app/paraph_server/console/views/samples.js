import { api, formOf, path, session } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { protectedImage } from "../lib/files.js";
import { ask, button, card, iconButton, segmented } from "../parts/controls.js";
import { enrolForm } from "../parts/enrol-form.js";
import { qualityOf, sampleCard } from "../parts/quality.js";
import { empty, toast } from "../parts/states.js";
import { announceEnrolment } from "./new-writer.js";

export function samplesTab({ writer, signal, refresh }) {
  const enrolled = h("div", { tabindex: -1 });
  const adding = h("div");
  let shown;

  async function remove(address, name) {
    const content = h(
      "p",
      null,
      "This erases ",
      h("strong", null, name),
      " and retires the checkpoints trained on it.",
    );
    if (!(await ask({ title: "Delete this sample?", content, confirm: "Delete", tone: "danger" }))) return;
    await api.delete(address);
    toast(`Deleted ${name}.`);
    await refresh();
    enrolled.focus();
  }

  async function settle(sample, outcome, done) {
    try {
      await api.post(path`reviews/${sample.id}`, { form: formOf(["outcome", outcome]) });
      toast(done);
    } finally {
      // Another reviewer may have been first.
      await refresh();
      enrolled.focus();
    }
  }

  function reviewButtons(sample, name) {
    const approve = () => settle(sample, "genuine", `${name} is now a reference.`);
    async function reject() {
      const content = h("p", null, "This erases ", h("strong", null, name), " as not the writer's.");
      if (await ask({ title: "Reject this sample?", content, confirm: "Reject", tone: "danger" }))
        await settle(sample, "forgery", `Rejected ${name}.`);
    }
    return h(
      "div",
      { class: "row tight" },
      button("Approve", approve, { symbol: "check", "aria-label": `Approve ${name}` }),
      button("Reject", reject, { tone: "quiet", "aria-label": `Reject ${name}` }),
    );
  }

  function sampleItem(sample) {
    const address = path`writers/${writer.id}/samples/${sample.id}`;
    const name = sample.name ?? sample.id;
    const pending = sample.status === "pending";
    return sampleCard(
      protectedImage(`${address}/preview`, name, signal),
      name,
      session.may("admin") && iconButton("trash", `Delete ${name}`, () => remove(address, name)),
      sample.label === "forgery" && h("span", { class: "badge bad" }, "Known forgery"),
      pending && h("span", { class: "badge warn" }, "Pending"),
      qualityOf(sample),
      pending && session.may("review") && reviewButtons(sample, name),
    );
  }

  function update({ samples }) {
    const ids = samples.map(({ id, label, status }) => [id, label, status]).join();
    if (ids === shown) return;
    shown = ids;
    const list = h("ul", { class: "samples", "aria-label": "Enrolled samples" }, samples.map(sampleItem));
    fill(enrolled, samples.length ? list : empty("No samples", "Add a signature below."));
  }

  function offerForm() {
    let label = "genuine";
    const form = enrolForm({
      signal,
      target: () => writer.id,
      query: () => ({ label }),
      extras: segmented("These are", ["genuine", ["forgery", "Known forgeries"]], label, (value) => (label = value)),
      async onenrolled(enrolment) {
        announceEnrolment(enrolment);
        offerForm();
        await refresh();
        enrolled.focus();
      },
    });
    fill(adding, card("Add signatures", form));
  }

  update(writer);
  if (session.may("enroll")) offerForm();
  return { element: h("div", { class: "stack" }, card("Enrolled", enrolled), adding), update };
}
