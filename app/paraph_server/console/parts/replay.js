// Two pen signatures written again side by side, in real time, beside their x, y and pressure profiles.

import { fill, h } from "../lib/dom.js";
import { channel, clocked, extent, inkFitted, sizedCanvas } from "../lib/ink.js";
import { plot } from "./chart.js";
import { icon } from "./icons.js";

const CHANNELS = { x: "x", y: "y", pressure: "Pressure" };

const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(2)} s`;

function profile(name, pens, longest) {
  const lines = pens.flatMap((pen) => {
    // Where on the tablet each was written is of no interest, and y is shown pointing up.
    const [low, high] = extent(channel(pen, name));
    const shown = { x: (x) => x - low, y: (y) => (low + high) / 2 - y, pressure: (pressure) => pressure }[name];
    return pen.strokes
      .filter((stroke) => stroke[name])
      .map((stroke) => ({ xs: stroke.t, ys: stroke[name].map(shown), tone: pen.tone }));
  });
  const chart = lines.length
    ? plot(lines, `${CHANNELS[name]} over time`, { xRange: [0, longest] })
    : h("p", { class: "muted" }, "Not recorded");
  return h("div", { class: "profile" }, h("span", { class: "muted" }, CHANNELS[name]), chart);
}

/** `subjects` are { pen, title, tone }. */
export function replay(subjects) {
  const pens = subjects.map(({ pen, ...rest }) => ({ ...clocked(pen), ...rest }));
  const longest = Math.ceil(Math.max(1, ...pens.map((pen) => pen.duration)));
  let now = longest;
  let frame = null;

  const stages = pens.map((pen) => {
    const canvas = h("canvas", { role: "img", "aria-label": `Replay of ${pen.title}` });
    const repaint = sizedCanvas(canvas, (context, width, height) => {
      inkFitted(context, width, height, pen, { colour: "#e6e4de" });
      const tip = inkFitted(context, width, height, pen, { until: now });
      if (!tip) return;
      context.fillStyle = getComputedStyle(canvas).getPropertyValue(`--${pen.tone}`);
      context.beginPath();
      context.arc(...tip, 4, 0, 2 * Math.PI);
      context.fill();
    });
    const length = h("span", { class: "muted" }, pen.timed ? seconds(pen.duration) : "no clock");
    const caption = h("figcaption", null, h("span", { class: `key ${pen.tone}` }, pen.title), length);
    return { repaint, figure: h("figure", null, caption, h("div", { class: "paper large" }, canvas)) };
  });

  const toggle = h("button", { class: "button", type: "button", onclick: () => (frame ? stop() : play()) });
  const oninput = () => {
    stop();
    seek(scrubber.valueAsNumber);
  };
  const scrubber = h("input", { type: "range", min: 0, max: longest, step: "any", "aria-label": "Time", oninput });
  const clock = h("span", { class: "reading wide" });
  const element = h(
    "div",
    { class: "replay" },
    stages.map((stage) => stage.figure),
    h(
      "div",
      { class: "profiles" },
      Object.keys(CHANNELS).map((name) => profile(name, pens, longest)),
    ),
    h("div", { class: "transport" }, toggle, scrubber, clock),
  );

  function seek(time) {
    now = scrubber.value = time;
    element.style.setProperty("--cursor", now / longest);
    fill(clock, seconds(now));
    for (const stage of stages) stage.repaint();
  }

  function stop() {
    cancelAnimationFrame(frame);
    frame = null;
    fill(toggle, icon("play"), "Play");
  }

  function play() {
    const start = performance.now() - (now < longest ? now : 0);
    const step = () => {
      seek(Math.min(performance.now() - start, longest));
      if (now < longest && element.isConnected) frame = requestAnimationFrame(step);
      else stop();
    };
    fill(toggle, icon("pause"), "Pause");
    frame = requestAnimationFrame(step);
  }

  seek(longest);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) stop();
  else play();
  return element;
}
