// A checkpoint's report: its figures, training curves and contact sheet.

import { api, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { protectedImage } from "../lib/files.js";
import { counted, percent, sentenceCase, short, when } from "../lib/format.js";
import { extent } from "../lib/ink.js";
import { plot } from "./chart.js";
import { load } from "./states.js";

const figure = ([name, value]) =>
  h(
    "div",
    null,
    h("dt", null, sentenceCase(name)),
    h("dd", null, name.endsWith("share") ? percent(value) : short(value)),
  );

function curve([name, values]) {
  const [low, high] = extent(values);
  const caption = h(
    "figcaption",
    null,
    sentenceCase(name),
    h("span", { class: "muted" }, `${short(low)} to ${short(high)}`),
  );
  return h(
    "figure",
    null,
    caption,
    plot([{ xs: values.map((_, i) => i), ys: values, tone: "real" }], `${name} during training`),
  );
}

async function report(address, signal) {
  const { figures, losses } = await api.get(address, { signal });
  const curves = Object.entries(losses).filter(([, values]) => values.length > 1);
  return [
    h("dl", { class: "figures" }, Object.entries(figures).map(figure)),
    curves.length > 0 && h("div", { class: "curves" }, curves.map(curve)),
    h(
      "div",
      { class: "paper sheet" },
      protectedImage(`${address}/sheet`, "Contact sheet of synthetic samples", signal),
    ),
  ];
}

/** The report is fetched when its section is first opened. */
export function checkpointSection(writerId, checkpoint, open, signal) {
  const body = h("div", { class: "stack" });
  const address = path`writers/${writerId}/checkpoints/${checkpoint.id}`;
  const summary = h(
    "summary",
    null,
    h("strong", null, `${checkpoint.model} · ${checkpoint.modality}`),
    h("span", { class: "muted" }, counted(checkpoint.samples.length, "reference"), " · ", when(checkpoint.created_at)),
  );
  const section = h("details", { class: "checkpoint", open }, summary, body);
  section.addEventListener("toggle", () => load(body, () => report(address, signal)), { once: true });
  return section;
}
