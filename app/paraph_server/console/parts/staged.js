// A signature that has been chosen but not yet sent: the service reads it, and the user may crop or remove it.

import { api, formOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { pngSource } from "../lib/files.js";
import { button, iconButton } from "./controls.js";
import { crop } from "./cropper.js";
import { qualityOf, sampleCard } from "./quality.js";

const CURED_BY_CROPPING = ["page_of_text", "ambiguous", "too_many_pixels"];

export class Staged {
  element = h("li");
  inspection = null;
  error = null;
  #original;
  #selection;
  #buttons;

  constructor(file, { signal, onchange, onremove }) {
    Object.assign(this, { file, signal, onchange });
    this.#original = file;
    this.#buttons = {
      crop: iconButton("crop", `Crop ${file.name}`, () => this.#crop()),
      again: iconButton("again", `Read ${file.name} again`, () => (this.ready = this.#inspect())),
      remove: iconButton("close", `Remove ${file.name}`, () => onremove(this)),
    };
    this.ready = this.#inspect();
  }

  async #crop() {
    const cropped = await crop(this.#original, this.#selection, this.signal);
    if (!cropped) return;
    ({ file: this.file, selection: this.#selection } = cropped);
    await (this.ready = this.#inspect());
    this.#buttons.crop.focus();
  }

  async #inspect() {
    const { file, signal } = this;
    this.inspection = this.error = null;
    this.#draw();
    const [reply] = await Promise.allSettled([api.post("inspect", { form: formOf(["file", file]), signal })]);
    if (file !== this.file) return;
    this.inspection = reply.value ?? null;
    this.error = reply.reason ?? null;
    this.#draw();
    this.onchange?.();
  }

  get #needsCrop() {
    return CURED_BY_CROPPING.includes(this.error?.code) && /^image\/|pdf$/.test(this.file.type);
  }

  #picture() {
    if (this.inspection) return h("img", { src: pngSource(this.inspection.preview), alt: `${this.file.name} as read` });
    if (this.#needsCrop)
      return button("Select it", () => this.#crop(), { symbol: "crop", "aria-label": "Select the signature" });
    return this.error ? h("span", { class: "unavailable" }, "Cannot be used") : h("span", { class: "spinner" });
  }

  #draw() {
    const { inspection, error, file } = this;
    const passing = error && error.status !== 413 && error.status !== 422;
    const croppable = inspection?.modality === "image" || this.#needsCrop || this.#selection;
    const card = sampleCard(
      this.#picture(),
      file.name,
      [passing && this.#buttons.again, croppable && this.#buttons.crop, this.#buttons.remove],
      inspection && qualityOf(inspection),
      inspection?.enrollable === false &&
        h(
          "p",
          { class: "remark bad" },
          inspection.synthetic ? "This is a synthetic sample." : "Too simple to protect anyone.",
        ),
      error && h("p", { class: "remark bad", role: "alert" }, error.message.replace(`${file.name}: `, "")),
    );
    this.element.replaceWith(card);
    this.element = card;
  }
}
