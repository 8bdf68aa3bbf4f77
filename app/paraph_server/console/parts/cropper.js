// Cutting a signature out of a photo or a document. It happens in the browser, so the rest of the page is never enrolled.

import { api, formOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { pngSource } from "../lib/files.js";
import { ask, field, select } from "./controls.js";
import { notice } from "./states.js";

const FIRST_BOX = { left: 0.2, top: 0.3, right: 0.8, bottom: 0.7 };
const SMALLEST = 0.02;
const STEP = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CORNERS = [
  ["left", "top"],
  ["right", "top"],
  ["left", "bottom"],
  ["right", "bottom"],
];

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

async function shown(source) {
  const image = h("img", { src: source, alt: "The whole page", draggable: "false" });
  await image.decode();
  return image;
}

/** One page of the file, upright. What the browser cannot show, such as a PDF, the service draws. */
async function pageOf(file, page, signal) {
  const address = URL.createObjectURL(file);
  const image = await shown(address).catch(() => null);
  URL.revokeObjectURL(address);
  if (image) return { image, page: 1, pages: 1 };
  const drawn = await api.post("inspect/page", { form: formOf(["file", file]), query: { page }, signal });
  return { ...drawn, image: await shown(pngSource(drawn.image)) };
}

function moved(box, dx, dy) {
  const [x, y] = [clamp(dx, -box.left, 1 - box.right), clamp(dy, -box.top, 1 - box.bottom)];
  return { left: box.left + x, right: box.right + x, top: box.top + y, bottom: box.bottom + y };
}

function spanning([x0, y0], [x1, y1]) {
  const [left, top] = [clamp(Math.min(x0, x1), 0, 1 - SMALLEST), clamp(Math.min(y0, y1), 0, 1 - SMALLEST)];
  return {
    left,
    top,
    right: clamp(Math.max(x0, x1), left + SMALLEST, 1),
    bottom: clamp(Math.max(y0, y1), top + SMALLEST, 1),
  };
}

/** A box on a picture, in fractions of it, that pointers and arrow keys move and resize. */
function boxEditor(image, box) {
  const handles = CORNERS.map((sides) => h("span", { class: `handle ${sides.join(" ")}` }));
  const frame = h("div", { class: "crop-frame", tabindex: 0, role: "application", "aria-label": "Crop area" }, handles);
  const stage = h("div", { class: "crop-stage" }, image, frame);
  let drag = null;

  function place(next) {
    box = next;
    frame.style.inset = [box.top, 1 - box.right, 1 - box.bottom, box.left].map((side) => `${side * 100}%`).join(" ");
  }

  function pointOf(event) {
    const { left, top, width, height } = stage.getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height];
  }

  stage.addEventListener("pointerdown", (event) => {
    const [from, start, corner] = [pointOf(event), box, handles.indexOf(event.target)];
    const anchor = corner < 0 ? from : CORNERS.at(-1 - corner).map((side) => box[side]);
    drag = event.target === frame ? ([x, y]) => moved(start, x - from[0], y - from[1]) : (to) => spanning(anchor, to);
    stage.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", (event) => drag && place(drag(pointOf(event))));
  stage.addEventListener("lostpointercapture", () => (drag = null));
  frame.addEventListener("keydown", (event) => {
    if (event.key === "Enter") frame.closest("dialog").close("yes");
    else if (event.key in ARROWS) {
      const [dx, dy] = ARROWS[event.key].map((direction) => direction * STEP);
      place(event.shiftKey ? spanning([box.left, box.top], [box.right + dx, box.bottom + dy]) : moved(box, dx, dy));
    } else return;
    event.preventDefault();
  });

  place(box);
  return { stage, box: () => box };
}

/** The box's pixels, at full resolution and without loss. */
async function cut(image, box, name) {
  const [left, right] = [box.left, box.right].map((side) => Math.round(side * image.naturalWidth));
  const [top, bottom] = [box.top, box.bottom].map((side) => Math.round(side * image.naturalHeight));
  const canvas = h("canvas", { width: Math.max(right - left, 1), height: Math.max(bottom - top, 1) });
  canvas.getContext("2d").drawImage(image, -left, -top, image.naturalWidth, image.naturalHeight);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!blob) throw new Error("The area is too large for this browser. Choose a smaller one.");
  return new File([blob], name, { type: blob.type });
}

/** Asks where the signature is. Resolves to the cut `file` and a `selection` to start from next time, or to null. */
export async function crop(file, selection = { page: 1, box: FIRST_BOX }, signal) {
  let sheet = await pageOf(file, selection.page, signal);
  const editor = boxEditor(sheet.image, selection.box);

  async function turnTo(page) {
    const turned = await pageOf(file, page, signal).catch((error) => void fill(problem, notice("bad", error.message)));
    if (!turned || page !== pager.value) return;
    fill(problem);
    sheet.image.replaceWith(turned.image);
    sheet = turned;
  }

  const numbers = Array.from({ length: sheet.pages }, (_, i) => [i + 1, `${i + 1} of ${sheet.pages}`]);
  const pager = select(numbers, sheet.page, turnTo);
  const problem = h("div", { class: "contents" });
  const help = h(
    "p",
    { class: "muted" },
    "Drag a box around the signature. Arrow keys move it, and resize it with Shift.",
  );
  const content = [
    h("div", { class: "row spread" }, help, sheet.pages > 1 && field("Page", pager)),
    problem,
    editor.stage,
  ];
  if (!(await ask({ title: "Crop to the signature", content, confirm: "Crop" }))) return null;
  return { file: await cut(sheet.image, editor.box(), file.name), selection: { page: sheet.page, box: editor.box() } };
}
