import { api, path, session } from "../lib/api.js";
import { fill, h, keepingFocus } from "../lib/dom.js";
import { button, select } from "../parts/controls.js";
import { jobTable } from "../parts/job-table.js";
import { checkpointSection } from "../parts/report.js";
import { empty } from "../parts/states.js";

function retraining(writer, refresh) {
  const usable = session.catalog.generators.filter(({ modality }) => writer.references[modality]);
  if (!usable.length || !session.may("enroll")) return null;
  const label = ({ name, modality, slow }) => `${name} · ${modality}${slow ? " (takes minutes)" : ""}`;
  const choice = select(
    usable.map((generator, position) => [position, label(generator)]),
    0,
  );
  choice.ariaLabel = "Model to train";
  async function train() {
    const { name, modality } = usable[choice.value];
    await api.post(path`writers/${writer.id}/train`, { query: { model: name, modality } });
    await refresh();
  }
  return h("div", { class: "row tight" }, choice, button("Train", train, { tone: "primary" }));
}

export function trainingTab({ writer, signal, refresh }) {
  const checkpoints = h("div");
  const jobs = h("section", { class: "card flush", "aria-label": "Jobs" });
  let shown;

  function update(newer) {
    keepingFocus(jobs, () =>
      fill(jobs, newer.jobs.length ? jobTable(newer.jobs, { onchange: refresh }) : empty("No jobs", "")),
    );
    const ids = newer.checkpoints.map(({ id }) => id).join();
    if (ids === shown) return;
    shown = ids;
    const sections = newer.checkpoints.map((checkpoint, position) =>
      checkpointSection(writer.id, checkpoint, position === 0, signal),
    );
    fill(
      checkpoints,
      sections.length ? sections : empty("No checkpoints", "Each finished training leaves one, with a report."),
    );
  }

  update(writer);
  const header = h("div", { class: "row spread" }, h("h2", null, "Checkpoints"), retraining(writer, refresh));
  return { element: h("div", { class: "stack" }, h("section", { class: "card" }, header, checkpoints), jobs), update };
}
