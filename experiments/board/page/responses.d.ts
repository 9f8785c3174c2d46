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
  opponents: Record<string, string[]>; // The levels of each agent, weakest first.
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
  outcome: { winner: number; end: string } | null;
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

// The exact values before and after a ply, which is counted from 1.
interface PlyValues {
  ply: number;
  before: number | null;
  after: number | null;
}

interface Overview {
  name: string;
  experiment: string;
  games: number;
  planned: number;
  may_stop_early: boolean;
  going: boolean; // Whether a process is playing the run now.
  damage: string; // A message if stored games could not be read, and otherwise "".
  rule_sets: string[];
  agents: string[];
  ends: string[]; // The ways in which games have ended.
  standings: {
    agent: string;
    group: number; // Ratings can be compared only within a group. Groups are counted from 1.
    won: number;
    drawn: number;
    lost: number;
    elo: number[] | null; // The rating, and the lower and upper ends of its interval.
  }[];
}

interface GameSummary {
  id: number;
  game: string;
  players: string[];
  score: number; // Player 1's: 0, 0.5 or 1.
  end: string;
  plies: number;
}

interface StoredGame extends GameSummary {
  position: string;
  moves: string;
  opening_plies: number;
  thoughts: { ply: number; value: number | null; depth: number; nodes: number }[];
}
