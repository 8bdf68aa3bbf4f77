// Cutting a signature out of a photo. It happens in the browser, so the rest of the page is never enrolled.

import { h } from "../lib/dom.js";
import { ask } from "./controls.js";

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

/** The file as an upright <img>, or null if the browser cannot show it. */
export async function decoded(file) {
  const image = h("img", { src: URL.createObjectURL(file), alt: "The whole picture", draggable: "false" });
  const shown = await image.decode().then(
    () => image,
    () => null,
  );
  URL.revokeObjectURL(image.src);
  return shown;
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

/** Lets the user place a box, in fractions of the picture. Resolves to it, or to null if they cancel. */
export async function chooseBox(image, box = { left: 0.2, top: 0.3, right: 0.8, bottom: 0.7 }) {
  const handles = CORNERS.map((sides) => h("span", { class: `handle ${sides.join(" ")}` }));
  const frame = h("div", { class: "crop-frame", tabindex: 0, role: "application", "aria-label": "Crop area" }, handles);
  const stage = h("div", { class: "crop-stage" }, image, frame);
  let drag = null;

  function place(next) {
    box = next;
    frame.style.inset = [box.top, 1 - box.right, 1 - box.bottom, box.left].map((side) => `${side * 100}%`).join(" ");
  }

  function pointOf(event) {
    const { left, top, width, height } = image.getBoundingClientRect();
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
  const help = h(
    "p",
    { class: "muted" },
    "Drag a box around the signature. Arrow keys move it, and resize it with Shift.",
  );
  return (await ask({ title: "Crop to the signature", content: [help, stage], confirm: "Crop" })) ? box : null;
}

/** The box's pixels, at full resolution and without loss. */
export async function cut(image, box, name) {
  const [left, right] = [box.left, box.right].map((side) => Math.round(side * image.naturalWidth));
  const [top, bottom] = [box.top, box.bottom].map((side) => Math.round(side * image.naturalHeight));
  const canvas = h("canvas", { width: Math.max(right - left, 1), height: Math.max(bottom - top, 1) });
  canvas.getContext("2d").drawImage(image, -left, -top, image.naturalWidth, image.naturalHeight);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!blob) throw new Error("The area is too large for this browser. Choose a smaller one.");
  return new File([blob], name, { type: blob.type });
}
