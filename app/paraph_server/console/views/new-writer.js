import { api, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { EXAMPLE_PREFIX } from "../lib/files.js";
import { counted, percent, references } from "../lib/format.js";
import { ask, card, field, heading } from "../parts/controls.js";
import { enrolForm } from "../parts/enrol-form.js";
import { toast } from "../parts/states.js";

const ID_RULE = "Letters, digits and . _ @ + : - only, starting with a letter or digit.";

export function announceEnrolment({ samples, consistency, promoted }) {
  const count = (wanted) => new Set(samples.filter(({ status }) => status === wanted).map(({ id }) => id)).size;
  const alike = Object.entries(consistency).filter(([, value]) => value != null);
  const figures = alike.map(([modality, value]) => ` The ${modality} references are ${percent(value)} consistent.`);
  if (count("enrolled")) toast(`Enrolled ${counted(count("enrolled"), "signature")}.${figures.join("")}`);
  if (promoted.length) toast(`Promoted ${counted(promoted.length, "pending sample")} to references.`);
  if (count("pending"))
    toast(`Held ${counted(count("pending"), "signature")} as pending, for a reviewer to approve under Samples.`, "warn");
}

/** Enrolling under a taken id would let this person sign for somebody else. */
async function mayUse(id) {
  const existing = await api
    .get(path`writers/${id}`)
    .catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  if (!existing) return true;
  const content = h(
    "p",
    null,
    h("strong", null, id),
    ` already has ${references(existing)}. Add these only if the same person signed.`,
  );
  return ask({ title: "This writer exists", content, confirm: "Add to this writer" });
}

export function newWriterView(signal) {
  const id = h("input", {
    required: true,
    autofocus: true,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    placeholder: "writer-1",
    pattern: "[A-Za-z0-9][A-Za-z0-9._@+:\\-]*",
    maxlength: 128,
    title: ID_RULE,
  });
  const form = enrolForm({
    signal,
    async target() {
      id.value = id.value.trim();
      return id.reportValidity() && (await mayUse(id.value)) ? id.value : null;
    },
    onexample: (modality) => (id.value ||= EXAMPLE_PREFIX + modality),
    onenrolled(enrolment) {
      announceEnrolment(enrolment);
      location.hash = path`#/writers/${enrolment.writer_id}`;
    },
  });
  const naming = field("Writer id", id, h("span", { class: "muted small rule" }, ID_RULE));
  return [
    heading("New writer", "Sign a few times, or bring files. Verification works at once, while the generator trains."),
    card(null, naming, form),
  ];
}
