// Shows what the address says, and stops the work that the last address began.
import { here, link } from "./address.js";
import { ask } from "./api.js";
import { leaveCourse } from "./course.js";
import { complain, fill, html, part } from "./dom.js";
import { showRun } from "./run.js";
import { showTable } from "./table.js";

/** @type {Catalogue | null} */
let known = null;
let work = new AbortController();

/** @param {AbortSignal} signal */
async function show(signal) {
  const catalogue = known || /** @type {Catalogue} */ (await ask("catalogue", {}, signal));
  known = catalogue;
  if (!location.hash && catalogue.has_run) history.replaceState(null, "", link({ mode: "review" }));
  const { mode, id } = here();
  const modes = ["Explore", "Play", ...(catalogue.has_run ? ["Review"] : [])];
  const tabs = modes.map((name) => {
    const target = name.toLowerCase();
    const href = link({
      mode: target,
      id: "",
      ply: mode === "review" || target === "review" ? "" : here().ply,
    });
    return html("a", { href, "data-key": name, "aria-current": mode === target && "page" }, name);
  });
  fill("modes", ...tabs);
  const listing = mode === "review" && id === "";
  part("show-rules").hidden = listing;
  if (listing || mode !== "review") leaveCourse();
  await (listing ? showRun(signal) : showTable(catalogue, signal));
}

function moveOn() {
  work.abort();
  work = new AbortController();
  fill("message");
  show(work.signal).catch(complain(work.signal));
}

part("show-rules").onclick = () => /** @type {HTMLDialogElement} */ (part("rules")).showModal();
addEventListener("popstate", moveOn);
moveOn();
