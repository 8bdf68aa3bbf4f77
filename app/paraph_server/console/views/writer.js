// One writer: the heading, training progress and tabs. A tab gives { element, update }.

import { api, isActive, path, session } from "../lib/api.js";
import { fill, h, keepingFocus, poll } from "../lib/dom.js";
import { download } from "../lib/files.js";
import { references, sentenceCase } from "../lib/format.js";
import { button, heading } from "../parts/controls.js";
import { jobProgress } from "../parts/job-table.js";
import { notice } from "../parts/states.js";
import { samplesTab } from "./samples.js";
import { synthesizeTab } from "./synthesize.js";
import { trainingTab } from "./training.js";
import { verifyTab } from "./verify.js";
import { deleteWriter } from "./writers.js";

const TABS = { synthesize: synthesizeTab, verify: verifyTab, samples: samplesTab, training: trainingTab };
const REFRESH_MS = 700;

export async function writerView(signal, id, chosen) {
  const address = path`writers/${id}`;
  const allowed = Object.keys(TABS).filter((name) => !["synthesize", "verify"].includes(name) || session.may(name));
  const current = chosen ?? allowed[0];
  let writer = await api.get(address, { signal });
  const summary = h("span");
  const progress = h("div", { class: "stack close" });

  function showStanding() {
    fill(summary, references(writer));
    keepingFocus(progress, () =>
      fill(
        progress,
        writer.jobs.filter(isActive).map((job) => jobProgress(job, refresh)),
      ),
    );
  }

  async function refresh() {
    writer = await api.get(address, { signal });
    showStanding();
    tab.update?.(writer);
  }

  poll(signal, REFRESH_MS, async () => {
    if (!writer.jobs.some(isActive)) return true;
    try {
      await refresh();
    } catch (error) {
      fill(progress, notice("warn", `The training's progress is unknown. ${error.message}`));
      return error.status !== 404;
    }
  });

  const tab = TABS[current]({ writer, signal, refresh });
  showStanding();
  const actions = session.may("admin") && [
    button("Export", async () => download(await api.blob(`${address}/export`), `${id}.zip`), {
      tone: "quiet",
      symbol: "download",
    }),
    button("Delete", async () => (await deleteWriter(id)) && (location.hash = "#/writers"), {
      tone: "quiet",
      symbol: "trash",
    }),
  ];
  const links = allowed.map((name) =>
    h("a", { href: `#/${address}/${name}`, "aria-current": name === current && "page" }, sentenceCase(name)),
  );
  return [
    heading(id, summary, actions),
    h("nav", { class: "tabs", "aria-label": "Writer" }, links),
    progress,
    tab.element,
  ];
}
