// What the server sends. A player is 1 or 2, and 0 is chance or nobody. Values are player 1's.

interface GameOption {
  name: string;
  help: string;
  choices: string[];
  range: string;
  sets_defaults: boolean;
}

interface GameKind {
  name: string;
  summary: string;
  options: GameOption[];
  opponents: Record<string, string[]>;
}

interface Catalogue {
  games: GameKind[];
  has_run: boolean;
}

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
  places: number[];
}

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

interface ExactStep {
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
    elo: number[] | null;
  }[];
}

interface GameHeading {
  id: number;
  game: string;
  players: string[];
  score: number;
  end: string;
  plies: number;
}

interface StoredGame extends GameHeading {
  position: string;
  moves: string;
  opening_plies: number;
  thoughts: { ply: number; value: number | null; depth: number; nodes: number }[];
}
