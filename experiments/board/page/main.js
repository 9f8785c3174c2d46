// The entry point. Whenever the URL changes, it cancels pending requests and shows the new view.
import { urlState, urlWith } from "./url.js";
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
  if (!location.hash && catalogue.has_run)
    history.replaceState(null, "", urlWith({ mode: "review" }));
  if (!location.hash && catalogue.first_game)
    history.replaceState(null, "", urlWith({ game: catalogue.first_game }));
  const { mode, id } = urlState();
  const modes = ["Explore", "Play", ...(catalogue.has_run ? ["Review"] : [])];
  const tabs = modes.map((name) => {
    const target = name.toLowerCase();
    const ply = mode === "review" || target === "review" ? "" : urlState().ply;
    const href = urlWith({ mode: target, id: "", ply });
    return html("a", { href, "data-key": name, "aria-current": mode === target && "page" }, name);
  });
  setContent("modes", ...tabs);
  const showsRun = mode === "review" && id === "";
  byId("show-rules").hidden = showsRun;
  if (showsRun || mode !== "review") closeReview();
  if (showsRun) await showRun(signal);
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
