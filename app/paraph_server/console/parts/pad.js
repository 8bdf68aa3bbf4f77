// A surface to sign on with a mouse, finger or stylus.

import { h } from "../lib/dom.js";
import { channel, inkSegment, sizedCanvas } from "../lib/ink.js";
import { button } from "./controls.js";

const DEGREES = 180 / Math.PI;
const PEN_NEARBY_MS = 1500;

export function signaturePad(onchange) {
  let strokes = [];
  let writing = null;
  let penSeenAt = -Infinity;

  const canvas = h("canvas", {
    role: "img",
    "aria-label": "Signature pad. To use the keyboard, choose a file instead.",
  });
  const surface = h(
    "div",
    { class: "pad" },
    h("span", { class: "pad-hint", "aria-hidden": "true" }, "Sign here"),
    canvas,
  );
  const undo = button("Undo", () => replace(strokes.slice(0, -1)), { tone: "quiet", symbol: "undo" });
  const clear = button("Clear", () => replace([]), { tone: "quiet", symbol: "close" });
  const ink = (context, stroke, i) => inkSegment(context, stroke.x, stroke.y, i, 1 + 2.8 * (stroke.pressure[i] || 0.5));
  const repaint = sizedCanvas(canvas, (context) => {
    for (const stroke of strokes) stroke.x.forEach((_, i) => ink(context, stroke, i));
  });

  function replace(others) {
    strokes = others;
    writing = null;
    surface.classList.toggle("signed", strokes.length > 0);
    repaint();
    onchange?.();
  }

  function record(event, pressure = event.pressure) {
    const box = canvas.getBoundingClientRect();
    const stroke = strokes.at(-1);
    stroke.x.push(event.clientX - box.left);
    stroke.y.push(event.clientY - box.top);
    stroke.t.push(event.timeStamp);
    stroke.pressure.push(pressure);
    stroke.azimuth.push((event.azimuthAngle ?? 0) * DEGREES);
    stroke.altitude.push((event.altitudeAngle ?? 0) * DEGREES);
    ink(canvas.getContext("2d"), stroke, stroke.x.length - 1);
  }

  canvas.addEventListener("pointerdown", (event) => {
    const isPalm = event.pointerType === "touch" && event.timeStamp - penSeenAt < PEN_NEARBY_MS;
    const palmCameFirst = event.pointerType === "pen" && writing?.pointerType === "touch";
    if (event.button !== 0 || isPalm || (writing && !palmCameFirst)) return;
    const kept = palmCameFirst ? strokes.slice(0, -1) : strokes;
    replace([...kept, { x: [], y: [], t: [], pressure: [], azimuth: [], altitude: [] }]);
    writing = event;
    canvas.setPointerCapture(event.pointerId);
    record(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType === "pen") penSeenAt = event.timeStamp;
    if (event.pointerId !== writing?.pointerId) return;
    // The browser delivers one event a frame, and keeps the device's other samples inside it.
    const samples = event.getCoalescedEvents?.() ?? [];
    for (const sample of samples.length ? samples : [event]) record(sample);
  });
  canvas.addEventListener("pointerup", (event) => {
    // The lift reports no pressure, which readers would take for hovering.
    if (event.pointerId === writing?.pointerId) record(event, strokes.at(-1).pressure.at(-1));
  });
  canvas.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId === writing?.pointerId) replace(strokes);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  /** The signature as a native pen file, less the channels that the device only pretends to have. */
  function toFile(name) {
    const varies = (key) => new Set(channel({ strokes }, key)).size > 1;
    const keys = ["x", "y", ...["pressure", "azimuth", "altitude"].filter(varies)];
    const start = strokes[0].t[0];
    const native = strokes.map((stroke) => ({
      ...Object.fromEntries(keys.map((key) => [key, stroke[key]])),
      t: stroke.t.map((t) => t - start),
    }));
    return new File([JSON.stringify({ strokes: native })], name, { type: "application/json" });
  }

  return { surface, tools: [undo, clear], toFile, clear: () => replace([]), isSigned: () => strokes.length > 0 };
}
