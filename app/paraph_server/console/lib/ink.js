// Drawing pen signatures in the native format.

const INK = "#1b2559";
const ASSUMED_INTERVAL = 10; // milliseconds between points, for replaying a pen that had no clock

export const extent = (values) =>
  values.reduce(([lo, hi], v) => [Math.min(lo, v), Math.max(hi, v)], [Infinity, -Infinity]);

export const channel = (pen, name) => pen.strokes.flatMap((stroke) => stroke[name] ?? []);

/** The same signature with a clock that starts at zero. */
export function clocked(pen) {
  const start = pen.strokes[0].t?.[0];
  let count = 0;
  const times = (stroke) => stroke.t?.map((t) => t - start) ?? stroke.x.map(() => ASSUMED_INTERVAL * count++);
  const strokes = pen.strokes.map((stroke) => ({ ...stroke, t: times(stroke) }));
  return { strokes, duration: strokes.at(-1).t.at(-1), timed: start != null };
}

/** Matches the canvas's pixels to its size on screen, and calls `paint(context, width, height)` when that changes. */
export function sizedCanvas(canvas, paint) {
  const repaint = () => {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width) return;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    paint(context, width, height);
  };
  new ResizeObserver(repaint).observe(canvas);
  return repaint;
}

/** A curve from point `i - 1` to point `i`, or a dot for the first. Its tangents are too short to overshoot. */
export function inkSegment(context, xs, ys, i, width, colour = INK) {
  const [before, from, after] = [Math.max(i - 2, 0), Math.max(i - 1, 0), Math.min(i + 1, xs.length - 1)];
  const gap = (a, b) => Math.hypot(xs[b] - xs[a], ys[b] - ys[a]);
  const handle = (at, behind, ahead) => {
    const reach = gap(from, i) / (3 * (gap(behind, at) + gap(at, ahead)) || 1);
    return [xs[at] + reach * (xs[ahead] - xs[behind]), ys[at] + reach * (ys[ahead] - ys[behind])];
  };
  Object.assign(context, { lineWidth: width, lineCap: "round", strokeStyle: colour });
  context.beginPath();
  context.moveTo(xs[from], ys[from]);
  context.bezierCurveTo(...handle(from, before, i), ...handle(i, after, from), xs[i] + 0.01, ys[i]);
  context.stroke();
}

/** Fits the signature to the canvas and draws what was written by `until`. Returns where the pen then is. */
export function inkFitted(context, width, height, pen, { until = Infinity, colour } = {}) {
  const [[left, right], [top, bottom]] = [extent(channel(pen, "x")), extent(channel(pen, "y"))];
  const margin = Math.min(width, height) * 0.1;
  const scale = Math.min((width - 2 * margin) / (right - left || 1), (height - 2 * margin) / (bottom - top || 1));
  const firmest = extent(channel(pen, "pressure"))[1];
  const nib = Math.max(1.2, Math.min(width / 190, 2.4));
  let tip = null;
  for (const stroke of pen.strokes) {
    const xs = stroke.x.map((x) => width / 2 + (x - (left + right) / 2) * scale);
    const ys = stroke.y.map((y) => height / 2 + (y - (top + bottom) / 2) * scale);
    for (let i = 0; i < xs.length && !(stroke.t?.[i] > until); i++) {
      inkSegment(context, xs, ys, i, nib * (firmest > 0 ? 0.55 + (0.65 * stroke.pressure[i]) / firmest : 1), colour);
      tip = i < xs.length - 1 ? [xs[i], ys[i]] : null;
    }
  }
  return tip;
}
