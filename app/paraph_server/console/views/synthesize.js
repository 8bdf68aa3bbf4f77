import { api, isActive, path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { download } from "../lib/files.js";
import { ask, button, field, iconButton, segmented, select, slider } from "../parts/controls.js";
import { gallery, realSamples } from "../parts/gallery.js";
import { empty, load } from "../parts/states.js";

const SHOWN = 12;
const PEN_ENCODINGS = [
  ["json", "Native JSON"],
  ["csv", "CSV"],
  ["signature_pad", "signature_pad"],
  ["inkml", "InkML"],
  ["svg", "SVG"],
  ["png", "PNG"],
];

async function downloadZip(writerId, settings) {
  const count = h("input", { type: "number", min: 1, max: 10_000, value: 50, required: true });
  const encoding = settings.modality === "pen" && select(PEN_ENCODINGS, "json");
  const content = [
    h("p", { class: "muted" }, "The samples shown come first, and a manifest lists them all."),
    h("div", { class: "row" }, field("Samples", count), encoding && field("Format", encoding)),
  ];
  if (!(await ask({ title: "Download a ZIP", content, confirm: "Download" }))) return;
  const query = { ...settings, n: count.value, encoding: encoding.value, format: "zip" };
  download(
    await api.blob(path`writers/${writerId}/synthesize`, { query }),
    `${writerId}-${settings.kind}-${settings.seed}.zip`,
  );
}

export function synthesizeTab({ writer, signal, refresh }) {
  const modalities = ["image", "pen"].filter((modality) => writer.references[modality]);
  if (!modalities.length) {
    const add = h("a", { class: "button", href: path`#/writers/${writer.id}/samples` }, "Add signatures");
    return {
      element: h("div", { class: "card" }, empty("No references", "Synthesis needs a genuine signature.", add)),
    };
  }
  const settings = { modality: modalities[0], model: "paraph", kind: "genuine", variation: 1, skill: 0.5, seed: 1 };
  const results = h("div");
  const models = h("div", { class: "contents" });
  const real = {};
  let drawing = new AbortController();
  let shownState;

  const ofModality = (item) => item.modality === settings.modality;
  const checkpoint = () => writer.checkpoints.find((item) => ofModality(item) && item.model === settings.model);
  const state = () => checkpoint()?.id ?? writer.jobs.some((job) => ofModality(job) && isActive(job));

  function untrained() {
    if (state())
      return empty("Learning this hand", "Samples appear here when the training ends. Verification works already.");
    const failure = writer.jobs.find(ofModality)?.error;
    const train = () =>
      api.post(path`writers/${writer.id}/train`, { query: { modality: settings.modality } }).then(refresh);
    return empty(
      failure ? "The training failed" : "Not trained yet",
      failure ?? "It takes a few seconds.",
      button("Train now", train, { tone: "primary" }),
    );
  }

  async function samples() {
    drawing.abort();
    drawing = new AbortController();
    if (!checkpoint()) return h("div", { class: "card state" }, untrained());
    const { modality } = settings;
    const options = { query: { ...settings, n: SHOWN }, signal: AbortSignal.any([signal, drawing.signal]) };
    const synthesis = await api.get(path`writers/${writer.id}/synthesize`, options);
    real[modality] ??= await realSamples(writer, modality, signal);
    return gallery(real[modality], synthesis, options.signal);
  }

  function offerModels() {
    const trained = [...new Set(writer.checkpoints.filter(ofModality).map(({ model }) => model))];
    if (!trained.includes(settings.model)) settings.model = trained.includes("paraph") ? "paraph" : trained[0];
    const choices = trained.map((name) => [name, name]);
    fill(
      models,
      trained.length > 1 &&
        field(
          "Model",
          select(choices, settings.model, (model) => change({ model })),
        ),
    );
  }

  function change(changes) {
    Object.assign(settings, changes);
    if (!changes?.model) offerModels();
    skill.querySelector("input").disabled = settings.kind !== "forgery";
    zip.disabled = !checkpoint();
    shownState = state();
    load(results, samples, "Drawing samples");
  }

  const skill = slider("Forger's skill", { min: 0, max: 1, step: 0.1, value: settings.skill }, (value) =>
    change({ skill: value }),
  );
  const onchange = () => seed.reportValidity() && change({ seed: seed.valueAsNumber });
  const seed = h("input", {
    type: "number",
    class: "seed",
    min: 0,
    max: 2 ** 32 - 1,
    required: true,
    value: settings.seed,
    onchange,
  });
  const reseed = () => change({ seed: (seed.value = Math.floor(Math.random() * 100_000)) });
  const zip = button("Download ZIP", () => downloadZip(writer.id, settings), {
    tone: "primary push",
    symbol: "download",
  });
  const controls = h(
    "div",
    { class: "card toolbar" },
    modalities.length > 1 && segmented("Modality", modalities, settings.modality, (modality) => change({ modality })),
    models,
    segmented("Kind", ["genuine", "forgery"], settings.kind, (kind) => change({ kind })),
    slider("Variation", { min: 0.1, max: 3, step: 0.1, value: settings.variation }, (variation) =>
      change({ variation }),
    ),
    skill,
    field("Seed", seed, iconButton("again", "Another seed", reseed)),
    zip,
  );

  change();
  function update(newer) {
    writer = newer;
    if (state() !== shownState) change();
  }
  return { element: h("div", { class: "stack" }, controls, results), update };
}
