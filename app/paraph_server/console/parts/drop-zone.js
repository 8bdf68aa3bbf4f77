import { h } from "../lib/dom.js";
import { icon } from "./icons.js";

/** Takes files by drop, by click or by keyboard. On a phone, the picker offers the camera too. */
export function dropZone(onfiles, { multiple }) {
  const onchange = () => {
    onfiles([...input.files]);
    input.value = "";
  };
  const input = h("input", { type: "file", class: "unseen", multiple, onchange });
  const zone = h(
    "label",
    {
      class: "drop-zone",
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
      ondrop: (event) => {
        zone.classList.remove("over");
        onfiles([...event.dataTransfer.files].slice(0, multiple ? undefined : 1));
      },
    },
    input,
    icon("upload"),
    h("strong", null, multiple ? "Choose files, or drop them here" : "Choose a file, or drop it here"),
    h("span", { class: "muted" }, "Scans, photos, PDF or pen data"),
  );
  return zone;
}
