// Builds elements. Text is only ever added as text, so no name can become markup.

/** @typedef {Record<string, string | number | boolean | ((event: any) => void)>} Attributes */
/** @typedef {Node | string | number | false | null | undefined} Child */

/** @param {Child[]} children */
function shown(children) {
  return children.flatMap((child) =>
    child instanceof Node ? [child] : child || child === 0 ? [new Text(String(child))] : [],
  );
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens for the event of that name.
 * @param {Child[]} children
 */
function dressed(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, String(value));
  }
  element.append(...shown(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return dressed(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * To replace a button while it is pressed would lose the click, so its part waits.
 * @type {{button: Element, later: () => void} | null}
 */
let pressed = null;

addEventListener("pointerdown", ({ target }) => {
  const button =
    target instanceof Element && target.closest("button:enabled, [role=button], .graph");
  pressed = button ? { button, later: () => {} } : null;
});

for (const release of ["pointerup", "pointercancel"]) {
  addEventListener(release, () =>
    setTimeout(() => {
      const released = pressed;
      pressed = null;
      if (released) released.later();
    }),
  );
}

/**
 * Replaces a part's content. The focus goes to the element with the same `data-key`, or to the board.
 * @param {string} id
 * @param {Child[]} children
 */
export function fill(id, ...children) {
  if (pressed && part(id).contains(pressed.button)) {
    pressed.later = () => fill(id, ...children);
    return;
  }
  const focused = document.activeElement;
  const key =
    focused && focused !== part(id) && part(id).contains(focused)
      ? focused.getAttribute("data-key") || ""
      : null;
  part(id).replaceChildren(...shown(children));
  if (key === null) return;
  const heir =
    part(id).querySelector(`[data-key="${CSS.escape(key)}"]:not(:disabled)`) || part("board");
  /** @type {HTMLElement} */ (heir).focus({ preventScroll: true });
}

/**
 * @param {string} text
 * @param {() => void} click
 * @param {Attributes} attributes
 */
export function button(text, click, attributes = {}) {
  return html("button", { type: "button", click, "data-key": text, ...attributes }, text);
}

/**
 * @param {string} label
 * @param {(string | string[])[]} choices Each is a value, or a value and its text.
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function menu(label, choices, chosen, choose) {
  const options = choices.map((choice) => {
    const [value, text] = typeof choice === "string" ? [choice, choice] : choice;
    return html("option", { value, selected: value === chosen }, text);
  });
  const select = html(
    "select",
    { "aria-label": label, "data-key": label, change: (event) => choose(event.target.value) },
    ...options,
  );
  return html("label", {}, label, select);
}

/**
 * @param {string} label
 * @param {string} value
 * @param {(value: string) => void} enter
 */
export function entry(label, value, enter) {
  const input = html("input", {
    value,
    "data-key": label,
    spellcheck: "false",
    autocapitalize: "off",
    change: (event) => enter(event.target.value.trim()),
  });
  return html("label", {}, label, input);
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  const body = rows.map((row) => html("tr", {}, ...row.map((cell) => html("td", {}, cell))));
  return html(
    "div",
    { class: "scrolls" },
    html("table", {}, html("thead", {}, head), html("tbody", {}, ...body)),
  );
}

/**
 * @param {number} value
 * @param {number} digits
 */
export function signed(value, digits = 0) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : (value > 0 ? "+" : "−") + size;
}

/**
 * A handler that shows why work failed, unless the page had moved on from it.
 * @param {AbortSignal} signal
 */
export function complain(signal) {
  return (/** @type {Error} */ error) => {
    if (!signal.aborted)
      fill(
        "message",
        html("p", {}, error.message, " · ", html("a", { href: "#mode=explore" }, "Start again")),
      );
  };
}
