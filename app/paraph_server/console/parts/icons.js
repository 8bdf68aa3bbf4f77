import { svg } from "../lib/dom.js";

const PATHS = {
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 12.5l4.5 4.5L19 7.5",
  alert: "M12 7v6M12 17v.01",
  upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
  download: "M12 4v12M7 11l5 5 5-5M4 16v4h16v-4",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  crop: "M7 2v15h15M2 7h15v15",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-3",
  again: "M19 4v5h-5M19 9a7.5 7.5 0 1 0 .5 5",
  play: "M8 5l11 7-11 7z",
  pause: "M9 5v14M15 5v14",
  pen: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
