// Numbers, times and names as people read them.

import { h } from "./dom.js";

export const counted = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(share * 100)}%`;

export const sentenceCase = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

export const short = (number) => number.toLocaleString("en", { maximumSignificantDigits: 3 });

export function duration(seconds) {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function when(moment) {
  const text = new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return h("time", { datetime: moment }, text);
}

export function references(writer) {
  const held = Object.entries(writer.references).filter(([, count]) => count > 0);
  return held.map(([modality, count]) => counted(count, `${modality} reference`)).join(" · ") || "No references";
}
