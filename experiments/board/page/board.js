// Draws a position as SVG, and turns clicks into moves. A place is a hole, a store or a square.
import { html, setContent, svg } from "./dom.js";
import { cellElements, changedCells, gridBackdrop, GRID_MARGIN } from "./grids.js";
import { urlState } from "./url.js";

/** @typedef {import("./values.js").MoveValue} MoveValue */
/** @typedef {{attributes?: import("./dom.js").Attributes, extra?: import("./dom.js").Child[]}} Decoration */

const UNIT = 100; // The distance between neighbouring holes, in SVG units.
const RADIUS = 41; // The radius of a hole.
const MAX_ESTIMATES_IF_CROWDED = 8;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * Spreads a place's counters evenly over an ellipse, along Vogel's sunflower spiral.
 * @param {Place} place
 */
function counters(place) {
  const count = Math.min(place.count, place.is_store ? 72 : 24);
  const [radiusX, radiusY] = place.is_store ? [30, 44] : [25, 25];
  const fullCount = Math.max(count, place.is_store ? 20 : 8); // So many would fill the ellipse.
  return Array.from({ length: count }, (_, i) => {
    const distance = count === 1 ? 0 : Math.sqrt((i + 0.5) / fullCount);
    const angle = i * GOLDEN_ANGLE + place.x + 2 * place.y;
    const cx = radiusX * distance * Math.cos(angle);
    const cy = radiusY * distance * Math.sin(angle) + (place.is_store ? 26 : 0);
    return svg("circle", { cx, cy, r: 8, class: `counter shade${i % 3}` });
  });
}

/**
 * Draws a piece, marked x for player 1 and o for player 2 as in the position notation.
 * @param {number} player
 * @param {string} transform
 */
function piece(player, transform = "") {
  const mark = player === 1 ? svg("path", { d: "M-9-9L9 9M9-9L-9 9" }) : svg("circle", { r: 11 });
  const body = svg("circle", { r: 28, class: "body" });
  return svg("g", { class: `piece player${player}`, transform }, body, mark);
}

/** @param {Place} place */
function pieces(place) {
  if (!place.is_store) return place.count > 0 ? [piece(place.owner)] : [];
  const top = 98 - (place.height * UNIT) / 2;
  return Array.from({ length: Math.min(place.count, 12) }, (_, i) => {
    const [x, y] = [i % 2 ? 18 : -18, top + 33 * Math.floor(i / 2)];
    return piece(place.owner, `translate(${x} ${y}) scale(0.52)`);
  });
}

/**
 * @param {Place} place
 * @param {Diagram} diagram
 */
function placeElements(place, diagram) {
  if (diagram.style !== "holes") return cellElements(place, diagram.style);
  const holeClass = `hole owner${diagram.pieces_have_owners ? 0 : place.owner}`;
  const contents = diagram.pieces_have_owners ? pieces(place) : counters(place);
  if (place.is_store) {
    const [width, height] = [place.width * UNIT - 14, place.height * UNIT - 14];
    return [
      svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 26, class: holeClass }),
      ...contents,
      svg("text", { y: 24 - height / 2, class: "store-name" }, place.name),
      svg("text", { y: 52 - height / 2, class: "store-count" }, place.count),
    ];
  }
  const showsCount = place.count > (diagram.pieces_have_owners ? 1 : 0);
  const count = [svg("circle", { r: 16 }), svg("text", {}, place.count)];
  return [
    svg("circle", { r: RADIUS, class: holeClass }),
    diagram.pieces_have_owners
      ? svg("text", { y: -27, class: "name inside" }, place.count === 0 && place.name)
      : svg("text", { y: -56, class: "name" }, place.name),
    ...contents,
    showsCount && svg("g", { class: "count", transform: "translate(30 -28)" }, ...count),
  ];
}

/**
 * @param {MoveValue} value
 * @param {boolean} centred
 */
function valueBadge(value, centred) {
  const text = (value.best ? "★" : "") + value.text;
  const width = Math.min(28 + 13 * text.length, 96);
  const rx = value.kind === "estimate" ? 4 : 15;
  return svg(
    "g",
    { class: `badge ${value.kind}`, transform: `translate(0 ${centred ? 0 : 39})` },
    svg("rect", { x: -width / 2, y: -15, width, height: 30, rx }),
    svg("text", {}, text),
  );
}

/**
 * Discs fall downwards, so their frame is never turned.
 * @param {Diagram | null} diagram
 */
export const canFlip = (diagram) => diagram !== null && diagram.style !== "dropped_discs";

/**
 * Turns the board half way round. The places keep their order, and their text stays upright.
 * @param {Diagram} diagram
 */
function flipped(diagram) {
  const mirror = (/** @type {number[]} */ all) => Math.min(...all) + Math.max(...all);
  const x = mirror(diagram.places.map((place) => place.x));
  const y = mirror(diagram.places.map((place) => place.y));
  const places = diagram.places.map((place) => ({ ...place, x: x - place.x, y: y - place.y }));
  return { ...diagram, places };
}

/**
 * @param {Diagram} upright
 * @param {(place: Place, index: number) => Decoration} decorate Gives what to add to each place.
 */
function drawDiagram(upright, decorate) {
  const diagram = urlState().flip && canFlip(upright) ? flipped(upright) : upright;
  const isGrid = diagram.style !== "holes";
  const extent = (/** @type {(place: Place) => number} */ edge) =>
    UNIT * Math.max(...diagram.places.map(edge)) + (isGrid ? GRID_MARGIN : 24);
  const x = -extent((place) => place.width / 2 - place.x);
  const y = -extent((place) => place.height / 2 - place.y);
  const width = extent((place) => place.width / 2 + place.x) - x;
  const height = extent((place) => place.height / 2 + place.y) - y;
  const places = diagram.places.map((place, index) => {
    const { attributes, extra = [] } = decorate(place, index);
    const whose = place.owner && !place.is_store ? `, player ${place.owner}'s` : "";
    const common = {
      transform: `translate(${place.x * UNIT} ${place.y * UNIT})`,
      role: "img",
      "aria-label": `${place.name}: ${place.count}${whose}`,
      "data-place": place.name,
    };
    return svg("g", { ...common, ...attributes }, ...placeElements(place, diagram), ...extra);
  });
  const stops = (/** @type {string} */ id) => [
    svg("stop", { offset: 0, class: `${id}-start` }),
    svg("stop", { offset: 1, class: `${id}-end` }),
  ];
  const wood = svg("linearGradient", { id: "wood", x2: 0.3, y2: 1 }, ...stops("wood"));
  const pit = svg("radialGradient", { id: "pit", cy: 0.62, r: 0.62 }, ...stops("pit"));
  const surface = svg("rect", { x, y, width, height, rx: 36, class: "surface" });
  const root = { viewBox: `${x} ${y} ${width} ${height}`, role: "group", "aria-label": "Board" };
  const backdrop = isGrid ? gridBackdrop(diagram) : [svg("defs", {}, wood, pit), surface];
  setContent("board", svg("svg", { ...root, class: diagram.style }, ...backdrop, ...places));
}

/**
 * Marks a place that can be clicked. Every empty hexagon can be, so those need no mark.
 * @param {Place} place
 * @param {Diagram} diagram
 */
function playableMark(place, diagram) {
  const centred = diagram.style !== "holes" && place.count === 0;
  const dot = { cy: centred ? 0 : RADIUS, r: 7, class: "playable" };
  return diagram.style !== "hexagons" && svg("circle", dot);
}

const ring = (/** @type {string} */ kind) =>
  svg("circle", { r: RADIUS + 6, class: `ring ${kind}` });

/**
 * Draws the board after one lap of sowing, with a ring round the hole where the lap ended.
 * @param {Diagram} before
 * @param {number[]} counts The counters in each place.
 * @param {number} marked The index of the place to ring.
 */
export function drawLap(before, counts, marked) {
  const places = before.places.map((place, index) => ({ ...place, count: counts[index] }));
  drawDiagram({ ...before, places }, (_, i) => ({ extra: [i === marked && ring("chosen")] }));
}

/** A clickable position. A move from one place to another takes two clicks: select, then play. */
export class Board {
  /**
   * @param {Scene} scene
   * @param {((move: string) => void) | null} play Null if it is not the user's turn.
   */
  constructor(scene, play) {
    this.scene = scene;
    this.play = play;
    /** @type {Map<string, MoveValue>} */
    this.values = new Map();
    this.drawn = false;
    this.selected = -1; // The index of the place whose piece is selected, or -1.
  }

  /** @param {number} place The index of the place to select, or -1 to clear the selection. */
  select(place) {
    this.selected = place;
    this.draw();
  }

  draw() {
    const { diagram, drawing: asciiArt, last } = this.scene;
    if (!diagram) return setContent("board", html("pre", {}, asciiArt));
    // A dropped disc is played at the top of its column, and comes to rest lower down.
    const drops = diagram.style === "dropped_discs";
    const changed = last && last.before ? changedCells(last.before, diagram) : [];
    const lastPlaces = drops || !last ? changed : last.places;
    // Values arrive in many steps, and each redraws the board, so only the first is animated.
    const animated = this.drawn ? [] : changed;
    this.drawn = true;
    // On a large board of hexagons, a number in every cell would hide the stones.
    const ranked = [...this.values.values()].map(({ sortKey }) => sortKey).sort((a, b) => b - a);
    const crowded = diagram.style === "hexagons" && ranked.length > 36;
    const leastShown = crowded ? ranked[MAX_ESTIMATES_IF_CROWDED - 1] : -Infinity;
    const decorate = (/** @type {Place} */ place, /** @type {number} */ index) => {
      const extra = [
        lastPlaces.includes(index) && ring("last"),
        index === this.selected && ring("chosen"),
      ];
      const moves = this.movesAt(drops ? place.x : index);
      const play = this.play;
      if (!play || moves.length === 0) return { extra };
      if (drops && place.y > 0) return { extra, attributes: { click: () => play(moves[0].move) } };
      const values = moves.flatMap(({ move }) => this.values.get(move) || []);
      // A piece shows the best of its moves, once all of them have values.
      values.sort((a, b) => b.sortKey - a.sortKey);
      const value = values.length === moves.length && values[0];
      const completes = moves[0].places[moves[0].places.length - 1] === index;
      const activate = () => {
        if (completes) play(moves[0].move);
        else this.select(index === this.selected ? -1 : index);
      };
      const action = completes ? `Play ${moves[0].move}` : `Lift ${place.name}`;
      const contents = diagram.pieces_have_owners ? "" : `, holding ${place.count}`;
      const attributes = {
        role: "button",
        tabindex: 0,
        "data-key": place.name,
        "aria-label": action + contents + (value ? `: ${value.description}` : ""),
        click: activate,
        keydown: (/** @type {KeyboardEvent} */ event) => {
          if (event.key !== "Enter" && event.key !== " ") return;
          event.preventDefault();
          activate();
        },
      };
      const mark =
        value && (value.kind !== "estimate" || value.sortKey >= leastShown)
          ? valueBadge(value, diagram.pieces_have_owners && place.count === 0)
          : playableMark(place, diagram);
      return { attributes, extra: [...extra, ring("focus"), mark] };
    };
    drawDiagram(diagram, (place, index) => {
      const { attributes, extra } = decorate(place, index);
      return { attributes: { ...attributes, class: animated.includes(index) ? "changed" : "" }, extra };
    });
  }

  /**
   * Returns the moves that a click on the place `index` would begin or complete.
   * @param {number} index
   */
  movesAt(index) {
    return this.scene.moves.filter(({ places }) => {
      if (this.selected >= 0 && places.length === 1) return false;
      return places[0] === index || (places[0] === this.selected && places[1] === index);
    });
  }
}
