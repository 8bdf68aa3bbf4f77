// A signature that has been chosen but not yet sent: the service reads it, and the user may crop or remove it.

import { api, formOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { pngSource } from "../lib/files.js";
import { iconButton } from "./controls.js";
import { chooseBox, cut, decoded } from "./cropper.js";
import { qualityOf, sampleCard } from "./quality.js";

export class Staged {
  element = h("li");
  inspection = null;
  error = null;
  #box;
  #image = null;
  #buttons;

  constructor(file, { signal, onchange, onremove }) {
    Object.assign(this, { file, signal, onchange });
    this.#buttons = {
      crop: iconButton("crop", `Crop ${file.name}`, () => this.#crop()),
      again: iconButton("again", `Read ${file.name} again`, () => (this.ready = this.#inspect())),
      remove: iconButton("close", `Remove ${file.name}`, () => onremove(this)),
    };
    const decoding = decoded(file).then((image) => (this.#image = image));
    this.ready = this.#inspect(decoding);
  }

  async #crop() {
    const box = await chooseBox(this.#image, this.#box);
    if (!box) return;
    this.#box = box;
    this.file = await cut(this.#image, box, this.file.name);
    await (this.ready = this.#inspect());
    this.#buttons.crop.focus();
  }

  async #inspect(alongside) {
    const { file, signal } = this;
    this.inspection = this.error = null;
    this.#draw();
    const [reply] = await Promise.allSettled([
      api.post("inspect", { form: formOf(["file", file]), signal }),
      alongside,
    ]);
    if (file !== this.file) return;
    this.inspection = reply.value ?? null;
    this.error = reply.reason ?? null;
    this.#draw();
    this.onchange?.();
  }

  #draw() {
    const { inspection, error, file } = this;
    const { crop, again, remove } = this.#buttons;
    const unreadable = h("span", { class: "unavailable" }, "Cannot be used");
    const picture = inspection
      ? h("img", { src: pngSource(inspection.preview), alt: `${file.name} as read` })
      : error && unreadable;
    const passing = error && error.status !== 413 && error.status !== 422;
    const card = sampleCard(
      picture ?? h("span", { class: "spinner" }),
      file.name,
      [passing && again, this.#image && crop, remove],
      inspection && qualityOf(inspection),
      inspection?.synthetic && h("p", { class: "remark bad" }, "This is a synthetic sample, not a real signature."),
      inspection?.enrollable === false && h("p", { class: "remark bad" }, "Too simple to protect anyone."),
      error && h("p", { class: "remark bad", role: "alert" }, error.message.replace(`${file.name}: `, "")),
    );
    this.element.replaceWith(card);
    this.element = card;
  }
}
