// The types of the server's JSON responses. A player is 1 or 2, and 0 is chance or nobody. Values
// are from player 1's point of view, except in `thoughts`, where they are from the mover's.

interface GameOption {
  name: string;
  help: string;
  choices: string[];
  range: string;
  sets_defaults: boolean; // Whether the option picks a variant, which sets the other defaults.
}

interface GameInfo {
  name: string;
  summary: string;
  options: GameOption[];
  opponents: Record<string, string[]>; // The setting of each level, weakest first.
}

interface Catalogue {
  games: GameInfo[];
  has_run: boolean;
  first_game: string;
}

// A hole, store or square. Lengths are in hole widths.
interface Place {
  name: string;
  x: number;
  y: number;
  count: number;
  owner: number; // The player whose hole this is, or whose piece stands here; or 0.
  is_store: boolean;
  width: number;
  height: number;
}

interface Diagram {
  places: Place[];
  style: "holes" | "dropped_discs" | "flipped_discs" | "chequered" | "hexagons";
  pieces_have_owners: boolean; // False if the places hold counters that are all alike.
  caption: string;
}

interface LegalMove {
  move: string;
  places: number[]; // The indices of the places that are clicked, in order, to play the move.
}

// Everything needed to draw a game at one ply.
interface Scene {
  game: string; // The rule set, such as "jimafesosh:max_rounds=1".
  name: string; // The game's name alone.
  settings: Record<string, string>;
  rules: string[];
  has_margin: boolean;
  has_rounds: boolean;
  // A ply is `forced` if it was the only legal move. `round_end` tells how a round ended, or is "".
  plies: { move: string; player: number; forced: boolean; round_end: string }[];
  ply: number; // How many of the plies have been played in the position shown.
  position: string;
  player: number;
  outcome: { winner: number; margin: number | null; ending: string } | null;
  diagram: Diagram | null;
  drawing: string; // The board as plain text, which is shown if there is no diagram.
  moves: LegalMove[];
  // The move that led to this position. A lap is the sowing of one hole's counters.
  last: {
    places: number[];
    before: Diagram | null;
    laps: { caption: string; counts: number[]; place: number }[];
  } | null;
}

interface ExactValues {
  value: number | null;
  // A distance counts the plies to the next capture or placement.
  moves: Record<string, { value: number; distance: number | null }>;
  note: string; // The solver's remark for the user, or "".
}

interface Estimates {
  agent: string;
  depth: number;
  moves: Record<string, { value: number; decisive: boolean }>; // Decisive: a forced win or loss.
}

// A ply, which is counted from 1. Its values are margins, or else results from -1 to 1.
interface ReviewedPly {
  ply: number;
  before: number; // With the best move.
  after: number; // With the move that was played.
  exact: boolean; // If this is false, the values are estimates.
  verdict: "" | "inaccuracy" | "blunder";
  better: string[]; // After a mistake: the better move, and the line that follows it.
}

interface GameReview {
  plies: ReviewedPly[];
  loser: number; // Who lost or stands to lose, or 0.
  losing_ply: number; // The move that lost the game, or 0 if none is found.
  estimator: string; // The agent that made the estimates, or "".
}

interface Chart {
  x_label: string;
  y_label: string;
  series: {
    name: string;
    points: { x: number; y: number; low: number | null; high: number | null }[];
  }[];
  levels: [number, string][]; // Horizontal lines, with their labels.
}

// A part of the run's report, as it stands.
interface Section {
  title: string;
  findings: string[];
  table: { caption: string; columns: string[]; numeric: boolean[]; rows: string[][]; left_out: number } | null;
  chart: Chart | null;
}

interface Overview {
  name: string;
  experiment: string;
  games: number;
  planned: number;
  likely: number; // The games that the run will probably have played when it ends.
  complete: boolean;
  may_stop_early: boolean;
  going: boolean; // Whether a process is playing the run now.
  damage: string; // A message if stored games could not be read, and otherwise "".
  rule_sets: string[];
  agents: string[];
  ends: string[][]; // The ways in which games have ended, each as a word and as a sentence.
  warnings: string[];
  sections: Section[];
}

interface GameSummary {
  id: number;
  game: string;
  players: string[];
  score: number; // Player 1's: 0, 0.5 or 1.
  ending: string; // Why the game ended, as a sentence.
  plies: number;
}

interface StoredGame extends GameSummary {
  position: string;
  moves: string;
  opening_plies: number;
  thoughts: { ply: number; value: number | null; depth: number; nodes: number }[];
}
