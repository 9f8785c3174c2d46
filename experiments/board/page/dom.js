// Builds and updates DOM elements. Strings always become text nodes, so they cannot inject markup.

/** @typedef {Record<string, string | number | boolean | ((event: any) => void)>} Attributes */
/** @typedef {Node | string | number | false | null | undefined} Child */

/** @param {Child[]} children Falsy children other than 0 are left out. */
function toNodes(children) {
  const present = children.filter((child) => child || child === 0);
  return present.map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function value is added as an event listener.
 * @param {Child[]} children
 */
function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, String(value));
  }
  element.append(...toNodes(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return populate(element, attributes, children);
}

/** @typedef {(...children: Child[]) => HTMLElement} Container */
/** @type {Container} */
export const paragraph = (...children) => html("p", {}, ...children);
/** @type {Container} */
export const note = (...children) => html("p", { class: "note" }, ...children);
/** @type {Container} */
export const buttonRow = (...children) => html("div", { class: "buttons" }, ...children);
/** @type {Container} */
export const fieldRow = (...children) => html("div", { class: "fields" }, ...children);
/** @param {number} player */
export const playerToken = (player) => html("span", { class: `token player${player}` });

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The button that is being held down. Replacing it would lose the click, so `setContent` defers
 * the update until the button is released.
 * @type {{button: Element, deferred: () => void} | null}
 */
let pressed = null;

addEventListener("pointerdown", ({ target }) => {
  const button =
    target instanceof Element && target.closest("button:enabled, [role=button], .graph");
  pressed = button ? { button, deferred: () => {} } : null;
});

for (const release of ["pointerup", "pointercancel"]) {
  addEventListener(release, () =>
    setTimeout(() => {
      const released = pressed;
      pressed = null;
      if (released) released.deferred();
    }),
  );
}

/**
 * Replaces an element's children. If one of them had the focus, it moves to the new element with
 * the same `data-key`, or else to the board.
 * @param {string} id
 * @param {Child[]} children
 */
export function setContent(id, ...children) {
  if (pressed && byId(id).contains(pressed.button)) {
    pressed.deferred = () => setContent(id, ...children);
    return;
  }
  const focused = document.activeElement;
  const losesFocus = focused && focused !== byId(id) && byId(id).contains(focused);
  byId(id).replaceChildren(...toNodes(children));
  if (!losesFocus) return;
  const key = CSS.escape(focused.getAttribute("data-key") || "");
  const target = byId(id).querySelector(`[data-key="${key}"]:not(:disabled)`) || byId("board");
  /** @type {HTMLElement} */ (target).focus({ preventScroll: true });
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
 * @param {(string | string[])[]} choices Each choice is a value, or a pair [value, text].
 * @param {string} chosen
 * @param {(value: string) => void} onChange
 */
export function dropdown(label, choices, chosen, onChange) {
  const options = choices.map((choice) => {
    const [value, text] = typeof choice === "string" ? [choice, choice] : choice;
    return html("option", { value, selected: value === chosen }, text);
  });
  const select = html("select", { "aria-label": label, "data-key": label }, ...options);
  select.addEventListener("change", () => onChange(select.value));
  return html("label", {}, label, select);
}

/**
 * @param {string} label
 * @param {string} value
 * @param {(value: string) => void} onChange
 */
export function textField(label, value, onChange) {
  const noCorrection = { spellcheck: "false", autocapitalize: "off" };
  const input = html("input", { value, "data-key": label, ...noCorrection });
  input.addEventListener("change", () => onChange(input.value.trim()));
  return html("label", {}, label, input);
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @param {boolean[]} numeric Which columns hold numbers.
 */
export function table(headings, rows, numeric = []) {
  const cells = (/** @type {"th" | "td"} */ tag, /** @type {Child[]} */ row) =>
    html("tr", {}, ...row.map((cell, i) => html(tag, { class: numeric[i] ? "number" : "" }, cell)));
  const head = cells("th", headings);
  const body = rows.map((row) => cells("td", row));
  const element = html("table", {}, html("thead", {}, head), html("tbody", {}, ...body));
  return html("div", { class: "scrollable" }, element);
}

/**
 * Formats a number with its sign, unless it rounds to zero.
 * @param {number} value
 * @param {number} digits
 */
export function signed(value, digits = 0) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : (value > 0 ? "+" : "−") + size;
}

/**
 * Returns a handler that shows an error at the top of the page, unless `signal` has been aborted.
 * @param {AbortSignal} signal
 */
export function errorReporter(signal) {
  return (/** @type {Error} */ error) => {
    const restart = html("a", { href: "#mode=explore" }, "Start again");
    if (!signal.aborted) setContent("message", paragraph(error.message, " · ", restart));
  };
}
