// The entry point. Whenever the URL changes, it cancels pending requests and shows the new view.
import { navigate, urlState, urlWith } from "./url.js";
import { request } from "./api.js";
import { closeReview } from "./review.js";
import { byId, errorReporter, html, setContent } from "./dom.js";
import { showRun } from "./run_view.js";
import { showGame } from "./game_view.js";

/** @type {Catalogue | null} */
let catalogue = null;
let controller = new AbortController();

/** @param {AbortSignal} signal */
async function show(signal) {
  if (!catalogue) catalogue = /** @type {Catalogue} */ (await request("catalogue", {}, signal));
  const { has_run, first_game } = catalogue;
  if (!location.hash && has_run) history.replaceState(null, "", urlWith({ mode: "run" }));
  if (!location.hash && first_game) history.replaceState(null, "", urlWith({ game: first_game }));
  const { mode, id, moves, ply } = urlState();
  const canReview = Boolean(moves || id);
  if (mode === "review" && !canReview)
    return navigate({ mode: has_run ? "run" : "explore" }, { replace: true });
  const tabs = ["Explore", "Play", "Review", "Run"].map((name) => {
    const target = name.toLowerCase();
    if ((target === "review" && !canReview) || (target === "run" && !has_run)) return null;
    // A stored game's moves are not in the URL, so its ply means nothing in another mode.
    const href = urlWith(target === mode ? {} : { mode: target, id: "", ply: id ? "" : ply });
    return html("a", { href, "data-key": name, "aria-current": mode === target && "page" }, name);
  });
  setContent("modes", ...tabs);
  byId("show-rules").hidden = mode === "run";
  if (mode !== "review") closeReview();
  if (mode === "run") await showRun(signal);
  else await showGame(catalogue, signal);
}

function onUrlChange() {
  controller.abort();
  controller = new AbortController();
  setContent("message");
  show(controller.signal).catch(errorReporter(controller.signal));
}

byId("show-rules").onclick = () => /** @type {HTMLDialogElement} */ (byId("rules")).showModal();
addEventListener("popstate", onUrlChange);
onUrlChange();
