// Real and synthetic samples side by side, and a closer look at one of each.

import { api, path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { pngSource, protectedImage } from "../lib/files.js";
import { inkFitted, sizedCanvas } from "../lib/ink.js";
import { card } from "./controls.js";
import { replay } from "./replay.js";

/** The writer's references of one modality, as { id, title, pen } or { id, title, address }. */
export function realSamples(writer, modality, signal) {
  const references = writer.samples.filter((sample) => sample.modality === modality && sample.label === "genuine");
  return Promise.all(
    references.map(async ({ id, name }, position) => {
      const address = path`writers/${writer.id}/samples/${id}`;
      const pen = modality === "pen" ? await api.get(address, { signal }) : null;
      return { id, address, pen, title: name ?? `Reference ${position + 1}`, tone: "real" };
    }),
  );
}

function picture(item, signal, large = false) {
  if (item.image) return h("img", { src: pngSource(item.image), alt: item.title });
  if (!item.pen) return protectedImage(large ? item.address : `${item.address}/preview`, item.title, signal);
  const canvas = h("canvas", { role: "img", "aria-label": item.title });
  sizedCanvas(canvas, (context, width, height) => inkFitted(context, width, height, item.pen));
  return canvas;
}

function stillPair(pair, signal) {
  const figure = (item) =>
    h(
      "figure",
      null,
      h("figcaption", null, h("span", { class: `key ${item.tone}` }, item.title)),
      h("div", { class: "paper large" }, picture(item, signal, true)),
    );
  return h("div", { class: "pair" }, pair.map(figure));
}

export function gallery(real, synthesis, signal) {
  const made = synthesis.samples.map((sample) => ({
    ...sample,
    title: `Synthetic ${sample.kind} ${sample.index + 1}`,
    tone: "synthetic",
  }));
  const closer = h("div");
  const tiles = new Map();
  const sourceOf = (item) => real.find(({ id }) => id === item.sources[0]) ?? real[0];
  let pair;

  function compare(...items) {
    pair = items;
    for (const [item, tile] of tiles) tile.ariaPressed = String(pair.includes(item));
    fill(closer, pair[0].pen ? replay(pair) : stillPair(pair, signal));
  }

  function column(title, items, note, choose) {
    for (const item of items) {
      const onclick = () => {
        choose(item);
        closer.scrollIntoView({ block: "nearest" });
      };
      tiles.set(
        item,
        h(
          "button",
          { class: `paper tile ${item.tone}`, type: "button", "aria-label": item.title, onclick },
          picture(item, signal),
        ),
      );
    }
    const header = h(
      "div",
      { class: "row spread" },
      h("h2", { class: `key ${items[0].tone}` }, title),
      h("span", { class: "muted" }, note),
    );
    return h(
      "section",
      { class: "card", "aria-label": title },
      header,
      h(
        "div",
        { class: "tiles" },
        items.map((item) => tiles.get(item)),
      ),
    );
  }

  const columns = [
    column("Real", real, `${real.length} enrolled`, (item) => compare(item, pair[1])),
    column("Synthetic", made, "Choose one to compare", (item) => compare(sourceOf(item), item)),
  ];
  compare(sourceOf(made[0]), made[0]);
  return h("div", { class: "stack" }, h("div", { class: "gallery" }, columns), card(null, closer));
}
