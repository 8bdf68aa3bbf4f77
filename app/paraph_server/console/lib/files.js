// Pictures from the service, downloads, and the bundled examples.

import { api, session } from "./api.js";
import { h } from "./dom.js";

export const pngSource = (base64) => `data:image/png;base64,${base64}`;

/** An <img> cannot send the key, so its content is fetched. */
export function protectedImage(address, alt, signal) {
  if (!session.seesSignatures) return h("span", { class: "unavailable" }, "This key may not see signatures.");
  const image = h("img", { alt: "", class: "pending" });
  const settle = () => {
    image.alt = alt;
    image.classList.remove("pending");
  };
  api.blob(address, { signal }).then(
    (blob) => {
      image.src = URL.createObjectURL(blob);
      signal.addEventListener("abort", () => URL.revokeObjectURL(image.src));
      settle();
    },
    (error) => signal.aborted || image.replaceWith(h("span", { class: "unavailable" }, error.message)),
  );
  return image;
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const EXAMPLE_PREFIX = "example-";

export async function example(modality, kind, number) {
  const name = `0${number}.${modality === "pen" ? "json" : "png"}`;
  const response = await fetch(`console/examples/${modality}/${kind}/${name}`);
  if (!response.ok) throw new Error(`The examples could not be loaded (${response.status}).`);
  return new File([await response.blob()], `${EXAMPLE_PREFIX}${kind}-${name}`);
}
