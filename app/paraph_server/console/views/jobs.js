import { api } from "../lib/api.js";
import { fill, h, keepingFocus, poll } from "../lib/dom.js";
import { button, heading, select } from "../parts/controls.js";
import { jobTable } from "../parts/job-table.js";
import { empty, load, notice } from "../parts/states.js";

const STATUSES = [["", "Any status"], "queued", "running", "succeeded", "failed", "cancelled"];
const REFRESH_MS = 2000;

export function jobsView(signal) {
  const results = h("div", { class: "card flush" });
  const trouble = h("div");
  let query = {};
  let newer = [];
  let shown = null;

  function show(next, cursors = []) {
    [query, newer] = [next, cursors];
    return load(results, async () => content((shown = await api.get("jobs", { query, signal }))));
  }

  function content(page) {
    if (!page.items.length)
      return empty(
        "No jobs",
        query.status ? `No training is ${query.status}.` : "Enrolling a writer starts a training.",
      );
    const back =
      newer.length > 0 && button("Newer", () => show({ ...query, cursor: newer.at(-1) }, newer.slice(0, -1)));
    const on = page.next && button("Older", () => show({ ...query, cursor: page.next }, [...newer, query.cursor]));
    return [
      jobTable(page.items, { withWriter: true, onchange: refresh }),
      (back || on) && h("div", { class: "more" }, back, on),
    ];
  }

  async function refresh() {
    const asked = query;
    try {
      const page = await api.get("jobs", { query, signal });
      fill(trouble);
      if (asked !== query || JSON.stringify(page) === JSON.stringify(shown)) return;
      keepingFocus(results, () => fill(results, content((shown = page))));
    } catch (error) {
      fill(trouble, notice("warn", `This list may be out of date. ${error.message}`));
    }
  }

  const filter = select(STATUSES, "", (status) => show({ status }));
  filter.ariaLabel = "Status";
  show({});
  poll(signal, REFRESH_MS, refresh);
  return [heading("Jobs", "Trainings, newest first.", filter), trouble, results];
}
