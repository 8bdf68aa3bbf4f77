// Small line charts that stretch to their box.

import { h, svg } from "../lib/dom.js";
import { extent } from "../lib/ink.js";

/** `lines` are { xs, ys, tone }. Returns the plot, whose `--cursor` property (0 to 1) places a vertical rule. */
export function plot(lines, label, { xRange, yRange } = {}) {
  const [left, right] = xRange ?? extent(lines.flatMap((line) => line.xs));
  const [low, high] = yRange ?? extent(lines.flatMap((line) => line.ys));
  const point = (x, y) => `${((x - left) / (right - left || 1)) * 100},${96 - ((y - low) / (high - low || 1)) * 92}`;
  const drawn = lines.map(({ xs, ys, tone }) =>
    svg("polyline", { class: tone, points: xs.map((x, i) => point(x, ys[i])).join(" ") }),
  );
  const attributes = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label };
  return h("div", { class: "plot" }, svg("svg", attributes, drawn));
}
