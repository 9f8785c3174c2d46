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
  opponents: Record<string, string[]>;
}

interface Catalogue {
  games: GameInfo[];
  has_run: boolean;
}

// A hole, store or square. Lengths are in hole widths.
interface Place {
  name: string;
  x: number;
  y: number;
  count: number;
  owner: number;
  is_store: boolean;
  width: number;
  height: number;
}

interface Diagram {
  places: Place[];
  pieces_have_owners: boolean;
  caption: string;
}

interface LegalMove {
  move: string;
  places: number[]; // The indices of the places that are clicked, in order, to play the move.
}

// Everything needed to draw a game at one ply.
interface Scene {
  game: string;
  name: string;
  settings: Record<string, string>;
  rules: string[];
  has_margin: boolean;
  has_rounds: boolean;
  plies: { move: string; player: number; forced: boolean; round_end: string }[];
  ply: number;
  position: string;
  player: number;
  outcome: { winner: number; end: string } | null;
  diagram: Diagram | null;
  drawing: string;
  moves: LegalMove[];
  last: {
    places: number[];
    before: Diagram | null;
    laps: { caption: string; counts: number[]; place: number }[];
  } | null;
}

interface ExactValues {
  value: number | null;
  moves: Record<string, { value: number; distance: number | null }>;
  note: string;
}

interface Estimates {
  agent: string;
  depth: number;
  moves: Record<string, { value: number; decisive: boolean }>;
}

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
  going: boolean;
  damage: string;
  rule_sets: string[];
  agents: string[];
  ends: string[];
  standings: {
    agent: string;
    group: number;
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
  score: number;
  end: string;
  plies: number;
}

interface StoredGame extends GameSummary {
  position: string;
  moves: string;
  opening_plies: number;
  thoughts: { ply: number; value: number | null; depth: number; nodes: number }[];
}
