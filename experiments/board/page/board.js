// Draws a position from its diagram, and turns clicks on it into moves.
import { fill, html, svg } from "./dom.js";

/** @typedef {import("./values.js").Worth} Worth */

const UNIT = 100;
const RADIUS = 41;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** @param {Place} place */
function counters(place) {
  const count = Math.min(place.count, place.is_store ? 72 : 24);
  const [across, down] = place.is_store ? [30, 44] : [25, 25];
  const spread = Math.max(count, place.is_store ? 20 : 8);
  return Array.from({ length: count }, (_, i) => {
    const out = count === 1 ? 0 : Math.sqrt((i + 0.5) / spread);
    const angle = i * GOLDEN_ANGLE + place.x + 2 * place.y;
    const centre = {
      cx: across * out * Math.cos(angle),
      cy: down * out * Math.sin(angle) + (place.is_store ? 26 : 0),
    };
    return svg("circle", { ...centre, r: 8, class: `counter shade${i % 3}` });
  });
}

/**
 * The players' pieces differ in their marks, which are those of the notation.
 * @param {number} owner
 * @param {string} transform
 */
function piece(owner, transform = "") {
  const mark = owner === 1 ? svg("path", { d: "M-9-9L9 9M9-9L-9 9" }) : svg("circle", { r: 11 });
  return svg(
    "g",
    { class: `piece player${owner}`, transform },
    svg("circle", { r: 28, class: "body" }),
    mark,
  );
}

/** @param {Place} place */
function pieces(place) {
  if (!place.is_store) return place.count > 0 ? [piece(place.owner)] : [];
  const top = 98 - (place.height * UNIT) / 2;
  return Array.from({ length: Math.min(place.count, 12) }, (_, i) =>
    piece(
      place.owner,
      `translate(${i % 2 ? 18 : -18} ${top + 33 * Math.floor(i / 2)}) scale(0.52)`,
    ),
  );
}

/**
 * @param {Place} place
 * @param {Diagram} diagram
 */
function hollow(place, diagram) {
  const rim = `hollow owner${diagram.pieces_have_owners ? 0 : place.owner}`;
  const contents = diagram.pieces_have_owners ? pieces(place) : counters(place);
  if (place.is_store) {
    const [width, height] = [place.width * UNIT - 14, place.height * UNIT - 14];
    return [
      svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 26, class: rim }),
      ...contents,
      svg("text", { y: 24 - height / 2, class: "store-name" }, place.name),
      svg("text", { y: 52 - height / 2, class: "store-count" }, place.count),
    ];
  }
  const showsCount = place.count > (diagram.pieces_have_owners ? 1 : 0);
  return [
    svg("circle", { r: RADIUS, class: rim }),
    diagram.pieces_have_owners
      ? svg("text", { y: -27, class: "name inside" }, place.count === 0 && place.name)
      : svg("text", { y: -56, class: "name" }, place.name),
    ...contents,
    showsCount &&
      svg(
        "g",
        { class: "count", transform: "translate(30 -28)" },
        svg("circle", { r: 16 }),
        svg("text", {}, place.count),
      ),
  ];
}

/**
 * @param {Worth} worth
 * @param {boolean} centred
 */
function badge(worth, centred) {
  const text = (worth.best ? "★" : "") + worth.text;
  const width = Math.min(28 + 13 * text.length, 96);
  return svg(
    "g",
    { class: `badge ${worth.kind}`, transform: `translate(0 ${centred ? 0 : 39})` },
    svg("rect", {
      x: -width / 2,
      y: -15,
      width,
      height: 30,
      rx: worth.kind === "estimate" ? 4 : 15,
    }),
    svg("text", {}, text),
  );
}

/**
 * @param {Diagram} diagram
 * @param {(place: Place, index: number) => {attributes?: import("./dom.js").Attributes, extra?: import("./dom.js").Child[]}} adorn
 */
function paint(diagram, adorn) {
  const reach = (/** @type {(place: Place) => number} */ edge) =>
    UNIT * Math.max(...diagram.places.map(edge)) + 24;
  const x = -reach((place) => place.width / 2 - place.x);
  const y = -reach((place) => place.height / 2 - place.y);
  const width = reach((place) => place.width / 2 + place.x) - x;
  const height = reach((place) => place.height / 2 + place.y) - y;
  const places = diagram.places.map((place, index) => {
    const { attributes, extra = [] } = adorn(place, index);
    const label = `${place.name}: ${place.count}${place.owner && !place.is_store ? `, player ${place.owner}'s` : ""}`;
    const common = {
      transform: `translate(${place.x * UNIT} ${place.y * UNIT})`,
      role: "img",
      "aria-label": label,
      "data-place": place.name,
    };
    return svg("g", { ...common, ...attributes }, ...hollow(place, diagram), ...extra);
  });
  const gradient = (/** @type {string} */ tag, /** @type {string} */ id, /** @type {{}} */ shape) =>
    svg(
      tag,
      { id, ...shape },
      svg("stop", { offset: 0, class: `${id}-near` }),
      svg("stop", { offset: 1, class: `${id}-far` }),
    );
  const defs = svg(
    "defs",
    {},
    gradient("linearGradient", "wood", { x2: 0.3, y2: 1 }),
    gradient("radialGradient", "pit", { cy: 0.62, r: 0.62 }),
  );
  const slab = svg("rect", { x, y, width, height, rx: 36, class: "slab" });
  fill(
    "board",
    svg(
      "svg",
      { viewBox: `${x} ${y} ${width} ${height}`, role: "group", "aria-label": "Board" },
      defs,
      slab,
      ...places,
    ),
  );
}

const ring = (/** @type {string} */ kind) =>
  svg("circle", { r: RADIUS + 6, class: `ring ${kind}` });

/**
 * One lap of a relay, with a ring where it ended.
 * @param {Diagram} before
 * @param {number[]} counts
 * @param {number} marked
 */
export function drawLap(before, counts, marked) {
  const places = before.places.map((place, index) => ({ ...place, count: counts[index] }));
  paint({ ...before, places }, (_, index) => ({ extra: [index === marked && ring("chosen")] }));
}

/** A position whose moves can be clicked. A move of two places takes two clicks. */
export class Board {
  /**
   * @param {Scene} scene
   * @param {((move: string) => void) | null} play Null if it is not the user's turn.
   */
  constructor(scene, play) {
    this.scene = scene;
    this.play = play;
    /** @type {Map<string, Worth>} */
    this.worths = new Map();
    this.lifted = -1;
  }

  /** @param {number} place Or -1, to put it down. */
  lift(place) {
    this.lifted = place;
    this.draw();
  }

  draw() {
    const { diagram, drawing, last } = this.scene;
    if (!diagram) return fill("board", html("pre", {}, drawing));
    paint(diagram, (place, index) => {
      const extra = [
        Boolean(last && last.places.includes(index)) && ring("last"),
        index === this.lifted && ring("chosen"),
      ];
      const moves = this.movesAt(index);
      const play = this.play;
      if (!play || moves.length === 0) return { extra };
      const worths = moves.flatMap(({ move }) => this.worths.get(move) || []);
      // A piece shows the best of its moves, once all of them have values.
      const worth = worths.length === moves.length && worths.sort((a, b) => b.rank - a.rank)[0];
      const completes = moves[0].places[moves[0].places.length - 1] === index;
      const act = () =>
        completes ? play(moves[0].move) : this.lift(index === this.lifted ? -1 : index);
      const attributes = {
        role: "button",
        tabindex: 0,
        "data-key": place.name,
        "aria-label": `${completes ? `Play ${moves[0].move}` : `Lift ${place.name}`}${diagram.pieces_have_owners ? "" : `, holding ${place.count}`}${worth ? `: ${worth.words}` : ""}`,
        click: act,
        keydown: (/** @type {KeyboardEvent} */ event) => {
          if (event.key !== "Enter" && event.key !== " ") return;
          event.preventDefault();
          act();
        },
      };
      const mark = worth
        ? badge(worth, diagram.pieces_have_owners && place.count === 0)
        : svg("circle", { cy: RADIUS, r: 7, class: "open" });
      return { attributes, extra: [...extra, ring("focus"), mark] };
    });
  }

  /**
   * The moves that a click here would begin or complete.
   * @param {number} index
   */
  movesAt(index) {
    return this.scene.moves.filter(({ places }) =>
      this.lifted >= 0 && places.length === 1
        ? false
        : places[0] === index || (places[0] === this.lifted && places[1] === index),
    );
  }
}
