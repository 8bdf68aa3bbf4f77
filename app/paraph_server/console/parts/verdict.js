// A verification: the decision, the score against its thresholds, the reasons and the picture.

import { h } from "../lib/dom.js";
import { pngSource } from "../lib/files.js";
import { counted, sentenceCase } from "../lib/format.js";
import { icon } from "./icons.js";
import { notice } from "./states.js";

const DECISIONS = {
  accept: { tone: "good", symbol: "check", title: "Accepted", text: "It matches the references." },
  review: { tone: "warn", symbol: "alert", title: "Needs review", text: "A person should look at this one." },
  reject: { tone: "bad", symbol: "close", title: "Rejected", text: "It differs too much from the references." },
};
const FLAGS = {
  replay: "It repeats a reference or an earlier probe, so it cannot be accepted.",
  synthetic: "It is a synthetic sample, so it cannot be accepted.",
};
const LARGEST_DIFFERENCE = 3;

function gauge({ score, thresholds: { review, accept } }) {
  const zones = [
    ["bad", "Reject", `below ${review.toFixed(3)}`, review],
    ["warn", "Review", `from ${review.toFixed(3)}`, accept - review],
    ["good", "Accept", `from ${accept.toFixed(3)}`, 1 - accept],
  ];
  return h(
    "div",
    { class: "gauge" },
    h(
      "div",
      {
        class: "gauge-track",
        role: "meter",
        "aria-label": "Score",
        "aria-valuenow": score,
        "aria-valuemin": 0,
        "aria-valuemax": 1,
      },
      zones.map(([tone, , , share]) => h("span", { class: tone, "--share": share })),
      h("i", { "--share": score }),
    ),
    h(
      "div",
      { class: "row spread" },
      zones.map(([tone, name, range]) =>
        h("span", { class: `key ${tone}` }, name, h("span", { class: "muted" }, range)),
      ),
    ),
  );
}

const difference = ({ aspect, size, text }) =>
  h(
    "li",
    null,
    h("strong", null, sentenceCase(aspect)),
    h("span", null, text),
    h("span", {
      class: `bar ${size > 1 ? "warn" : "good"}`,
      "--share": size / LARGEST_DIFFERENCE,
      title: `${size.toFixed(1)} times the usual range`,
    }),
  );

export function verdict(result, samples) {
  const { tone, symbol, title, text } = DECISIONS[result.decision];
  const nearest = samples.find(({ id }) => id === result.nearest)?.name;
  const caption = `Aligned to the nearest of ${counted(result.references, "reference")}${nearest ? `, ${nearest}` : ""}`;
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: `decision ${tone}` },
      icon(symbol),
      h(
        "div",
        null,
        h("h2", null, title),
        h("p", { class: "muted" }, result.flags.length ? "It was flagged, whatever its score." : text),
      ),
      h("div", { class: "score" }, h("strong", null, result.score.toFixed(3)), h("span", { class: "muted" }, "score")),
    ),
    gauge(result),
    result.flags.map((flag) => notice("warn", FLAGS[flag] ?? flag)),
    result.differences.length
      ? h("ul", { class: "differences", "aria-label": "Differences" }, result.differences.map(difference))
      : h("p", null, "No single aspect stands out from the writer's usual range."),
    result.picture &&
      h(
        "figure",
        null,
        h("figcaption", { class: "muted" }, caption),
        h(
          "div",
          { class: "paper sheet" },
          h("img", { src: pngSource(result.picture), alt: "The differences from the nearest reference" }),
        ),
      ),
    [...result.notes, ...result.warnings].map((note) => h("p", { class: "muted" }, note)),
  );
}
