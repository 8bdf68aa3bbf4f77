// Signing in, and showing the view that the address names.

import { session } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { empty, load } from "./parts/states.js";
import { jobsView } from "./views/jobs.js";
import { newWriterView } from "./views/new-writer.js";
import { signInView } from "./views/sign-in.js";
import { writerView } from "./views/writer.js";
import { writersView } from "./views/writers.js";

const ROUTES = [
  [/^(?:#\/?(?:writers)?)?$/, writersView],
  [/^#\/new$/, newWriterView],
  [/^#\/jobs$/, jobsView],
  [/^#\/writers\/([^/]+)(?:\/(synthesize|verify|samples|training))?$/, writerView],
];

const view = document.getElementById("view");
let visit = new AbortController();

function notFoundView() {
  return empty("There is no such page", "", h("a", { class: "button", href: "#/writers" }, "Go to the writers"));
}

/** `paraph serve` prints a link with the key in its fragment, which browsers never send. */
function takeKeyFromAddress() {
  if (!location.hash.startsWith("#key=")) return;
  session.offer(location.hash.slice("#key=".length));
  history.replaceState(null, "", "#/writers");
}

async function routed(signal) {
  const identity = await session.restore();
  for (const id of ["navigation", "account"]) document.getElementById(id).hidden = !identity;
  if (!identity) return signInView(show);
  document.getElementById("identity").textContent = [identity.name, identity.tenant].filter(Boolean).join(" · ");
  for (const link of document.querySelectorAll("#navigation a")) {
    link.ariaCurrent = link.hash === (location.hash === "#/jobs" ? "#/jobs" : "#/writers") ? "page" : null;
  }
  for (const [pattern, render] of ROUTES) {
    const match = pattern.exec(location.hash);
    if (match) return render(signal, ...match.slice(1).map((part) => part && decodeURIComponent(part)));
  }
  return notFoundView();
}

async function show() {
  takeKeyFromAddress();
  visit.abort();
  const { signal } = (visit = new AbortController());
  const fromTabs = document.activeElement?.closest(".tabs");
  await load(view, () => routed(signal));
  if (signal.aborted) return;
  const heading = view.querySelector("h1");
  document.title = heading ? `${heading.textContent} · Paraph` : "Paraph";
  if (!fromTabs) scrollTo(0, 0);
  // Keyboards and screen readers carry on from the new view, not from the top of the page.
  const tab = fromTabs && view.querySelector(".tabs [aria-current]");
  (tab || view.querySelector("[autofocus]") || heading)?.focus({ preventScroll: true });
}

document.getElementById("sign-out").addEventListener("click", () => session.end());
session.addEventListener("end", show);
addEventListener("hashchange", show);
// A file dropped beside a drop zone would otherwise replace the console, and the work in it.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
show();
