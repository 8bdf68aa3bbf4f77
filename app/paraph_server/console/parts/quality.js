import { h } from "../lib/dom.js";
import { counted, percent } from "../lib/format.js";

/** What the service found in a sample: its size, its complexity and any warnings. */
export function qualityOf(sample) {
  const { complexity } = sample.quality;
  const size =
    sample.modality === "pen"
      ? `${counted(sample.strokes, "stroke")} · ${counted(sample.points, "point")}`
      : `${sample.width} × ${sample.height} px`;
  const warnings = [...new Set([...sample.warnings, ...sample.quality.warnings])];
  return [
    h("p", { class: "muted" }, size),
    h(
      "div",
      { class: "complexity", title: "A complex signature is harder to forge" },
      h("span", { class: "muted" }, "Complexity"),
      h("span", { class: `bar ${sample.quality.warnings.length ? "warn" : "good"}`, "--share": complexity }),
      percent(complexity),
    ),
    warnings.map((text) => h("p", { class: "remark warn" }, text)),
  ];
}

export const sampleCard = (picture, name, actions, ...details) =>
  h(
    "li",
    { class: "sample" },
    h("div", { class: "paper" }, picture),
    h(
      "div",
      { class: "sample-text" },
      h("div", { class: "sample-name" }, h("strong", { title: name }, name), actions),
      details,
    ),
  );
