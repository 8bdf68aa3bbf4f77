import { api, path, session } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { references, when } from "../lib/format.js";
import { ask, button, heading, iconButton, table } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { empty, load, toast } from "../parts/states.js";

const TYPING_PAUSE_MS = 200;

const enrolLink = (label) =>
  session.may("enroll") && h("a", { class: "button primary", href: "#/new" }, icon("plus"), label);

/** Asks first. Resolves to whether the writer was deleted. */
export async function deleteWriter(id) {
  const content = h(
    "p",
    null,
    "This erases the samples, checkpoints and jobs of ",
    h("strong", null, id),
    ". It cannot be undone.",
  );
  if (!(await ask({ title: "Delete this writer?", content, confirm: "Delete", tone: "danger" }))) return false;
  await api.delete(path`writers/${id}`);
  toast(`Deleted ${id}.`);
  return true;
}

export function writersView(signal) {
  const results = h("div", { class: "card flush" });
  let typing;
  const oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(show, TYPING_PAUSE_MS);
  };
  const search = h("input", {
    type: "search",
    placeholder: "Search by id",
    "aria-label": "Search writers",
    maxlength: 128,
    oninput,
  });

  async function remove(id) {
    if (!(await deleteWriter(id))) return;
    await show();
    search.focus();
  }

  const row = (writer) => [
    h("a", { class: "strong", href: path`#/writers/${writer.id}` }, writer.id),
    references(writer),
    when(writer.created_at),
    session.may("admin") && iconButton("trash", `Delete ${writer.id}`, () => remove(writer.id)),
  ];

  async function list(earlier, cursor) {
    const text = search.value.trim();
    const page = await api.get("writers", { query: { search: text, cursor }, signal });
    const writers = [...earlier, ...page.items];
    if (!writers.length && text) return empty("No match", `No writer's id contains “${text}”.`);
    if (!writers.length) {
      return empty(
        "No writers yet",
        "Sign on the screen, upload a scan or try the examples. It takes a minute.",
        enrolLink("Enrol the first writer"),
      );
    }
    const more = async () => {
      await show(writers, page.next);
      results.querySelectorAll("tbody a")[writers.length]?.focus();
    };
    return [
      table(["Writer", "References", "Enrolled", ""], writers.map(row)),
      page.next && h("div", { class: "more" }, button("Show more", more)),
    ];
  }

  const show = (earlier = [], cursor = null) => load(results, () => list(earlier, cursor));
  show();
  return [heading("Writers", "Everyone whose signatures are enrolled.", search, enrolLink("New writer")), results];
}
