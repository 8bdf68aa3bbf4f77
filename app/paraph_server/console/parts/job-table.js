// Trainings: a table of them, and a progress card for one that is under way.

import { api, isActive, path, session } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { duration, percent, sentenceCase, when } from "../lib/format.js";
import { button, table } from "./controls.js";

const TONES = { succeeded: "good", failed: "bad", running: "busy" };

const progressBar = (job) =>
  h("progress", {
    value: job.status === "running" ? job.progress : null,
    "aria-label": `Training of ${job.writer_id}`,
  });

function standing(job) {
  if (job.status !== "running") return "Waiting to start";
  return percent(job.progress) + (job.seconds_left == null ? "" : ` · about ${duration(job.seconds_left)} left`);
}

function cancelButton(job, onchange) {
  const cancel = () => api.post(path`jobs/${job.id}/cancel`).then(onchange);
  return isActive(job) && session.may("enroll") && button("Cancel", cancel, { tone: "quiet", "data-key": job.id });
}

export const jobProgress = (job, onchange) =>
  h(
    "div",
    { class: "job-progress" },
    h("strong", null, `Training the ${job.modality} generator`),
    progressBar(job),
    h("span", { class: "muted" }, standing(job)),
    cancelButton(job, onchange),
    job.note && h("p", { class: "remark warn" }, job.note),
  );

function outcome(job) {
  const took = job.started_at && job.finished_at && (new Date(job.finished_at) - new Date(job.started_at)) / 1000;
  return h(
    "div",
    null,
    isActive(job) &&
      h(
        "div",
        { class: "row tight" },
        job.status === "running" && progressBar(job),
        h("span", { class: "muted" }, standing(job)),
      ),
    job.status === "succeeded" && h("span", { class: "muted" }, `Took ${duration(took)}`),
    job.note && h("p", { class: "remark warn" }, job.note),
    job.error && h("p", { class: "remark bad" }, job.error),
  );
}

export function jobTable(jobs, { withWriter, onchange }) {
  const rows = jobs.map((job) => [
    h("a", { href: path`#/writers/${job.writer_id}/training`, "data-key": `writer-of-${job.id}` }, job.writer_id),
    `${job.model} · ${job.modality}`,
    h("span", { class: `badge ${TONES[job.status] ?? ""}` }, sentenceCase(job.status)),
    outcome(job),
    when(job.created_at),
    cancelButton(job, onchange),
  ]);
  const from = withWriter ? 0 : 1;
  return table(
    ["Writer", "Model", "Status", "Progress", "Created", ""].slice(from),
    rows.map((row) => row.slice(from)),
  );
}
