// What the server sends and takes. The players are 0, who begins, and 1.

/** From one place to another. Each game numbers its own places. */
type Step = [number, number];

/** Places are points, by rows from the top left. */
interface GoBoard {
  kind: "go";
  size: number;
  komi: number;
  /** For each point: b, w or a dot. */
  stones: string;
  prisoners: [number, number];
}

/** Places are the squares' numbers. */
interface DraughtsBoard {
  kind: "draughts";
  size: number;
  /** For each square: b, w, B or W for a king, or a dot. */
  pieces: string;
  /** Jumped in a capture that is not over. */
  taken: number[];
}

/** Places are player 0's, from 0 (off) to 25 (the bar), then player 1's bar and off. */
interface BackgammonBoard {
  kind: "backgammon";
  /** Each player's checkers, by that player's own numbers. */
  men: [number[], number[]];
  pips: [number, number];
  roller: number;
  dice: number[];
  unplayed: number[];
  score: [number, number];
  match_length: number;
  /** Null in a game without one. */
  cube: { value: number; owner: number | null; offered: boolean; crawford: boolean } | null;
}

/** For a plug-in. Places are points, by rows from the top left. */
interface GridBoard {
  kind: "grid";
  rows: number;
  columns: number;
  /** For each point: a capital for player 0, a small letter for player 1, a dot for nothing, or any other sign. */
  pieces: string;
  caption: string;
}

/** For a game that has no drawing of its own. */
interface TextBoard {
  kind: "text";
  text: string;
}

type Board = GoBoard | DraughtsBoard | BackgammonBoard | GridBoard | TextBoard;

interface Play {
  side: number;
  name: string;
  /** Empty in a game without any. */
  dice: string;
  steps: Step[];
  /** Player 0's, if at a table this ends a game of a match that goes on. */
  points?: number;
}

interface Choice extends Play {
  /** Of the search, from 0 to 1. */
  share?: number;
  /** For the side that plays it. */
  value?: number;
  /** How many rolls ahead that value looks, in a game of dice. */
  ply?: number;
}

/** The value, the lead and the ownership are player 0's. */
interface Opinion {
  value: number;
  lead?: number;
  moves: Choice[];
  ownership?: number[];
}

interface Result {
  winner: number | null;
  text: string;
  /** The rule that ended the game. It may be empty. */
  reason: string;
}

interface Site {
  /** The same for as long as the same run or model is served. */
  id: string;
  name: string;
  origin: string;
  game: string;
  has_run: boolean;
  /** Values are then points per game. Otherwise they run from -1 to 1. */
  for_points: boolean;
  has_ownership: boolean;
  sides: [string, string];
  extension: string;
  /** From level 1 up. */
  handicaps: string[];
  /** Other rules to play by, after the game's own. Empty if there are none. */
  variants: string[];
  strengths: string[];
}

/** A folder of runs, in place of a Site. */
interface FolderSite {
  id: string;
  name: string;
  is_folder: true;
}

interface Folder {
  /** A run that cannot be read has an error in its place. */
  runs: { name: string; run: Run | null; error: string }[];
  /** It changes with the comparison's plot, and is empty if there is none. */
  plot: string;
}

/** What the last half of a run has brought. There are no figures if it brought no promotion. */
type Trend = { verdict: "improving" | "level" | "weaker" | "unclear"; halfway_network: number } & (
  | Omit<Rating, "provisional">
  | { elo?: undefined }
);

interface Rating {
  elo: number;
  elo_error95: number;
  elo_swept: boolean;
  provisional: boolean;
}

/** With the gap to the run's rated_network. */
interface Standing extends Rating {
  to_best: number;
  to_best_error95: number;
  to_best_swept: boolean;
}

interface Moment {
  seconds: number;
  games: number;
}

interface Network extends Moment {
  network: number;
}

type Candidate = Network & (Standing | { elo?: undefined }) & {
  verdict: "promoted" | "rejected" | "skipped" | "open";
  match_games: number;
  match_score: number;
  points_per_game?: number;
};

interface Reading extends Moment {
  games_per_second: number;
  positions_per_second: number;
  samples_per_second: number;
  losses: Record<string, number>;
}

interface RunWorker {
  role: string;
  name: string;
  backend: string;
  silent_seconds: number;
  games: number;
  games_per_second: number;
  rejected_games: number;
}

/** What `spar status --json` gives, and the page's own additions. */
interface Run extends Moment, Rating {
  live: boolean;
  finished: boolean;
  headline: string;
  warnings: string[];
  limited_by: string | null;
  balance: { advice: string; reuse: number; idle: Record<string, number> } | null;
  target_reuse: number;
  game: string;
  trend: Trend | null;
  flops: number;
  held_out_losses: Record<string, number> | null;
  positions: number;
  steps: number;
  blocks: number;
  channels: number;
  candidates: number;
  promotions: number;
  best_network: number;
  rated_network: number;
  curve: (Network & Standing)[];
  gate: Candidate[];
  anchors: ({ name: string } & (Rating | { elo: null }))[];
  workers: RunWorker[];
  absent_workers: RunWorker[];
  history: Reading[];
}

/** The answer to a heartbeat, once the server is about to end. */
interface Closing {
  /** The command that serves the same again. */
  reopen: string;
  /** If the run ends too: its last figures, and the error that ended it or nothing. */
  run: Run | null;
  error: string;
}

interface NetworkEntry {
  number: number;
  games: number;
  verdict: string;
}

interface GameEntry {
  id: string;
  title: string;
  plays: number;
  result: Result | null;
}

interface Frame {
  board: Board;
  /** The move that follows, and what the search thought before it. */
  play: Play | null;
  opinion: Opinion | null;
}

interface Replay extends GameEntry {
  players: [string, string];
  frames: Frame[];
  owners?: number[];
}

interface PlayRequest {
  network: number;
  /** Whether it was chosen as the best of its time. Only the page reads this. */
  as_best: boolean;
  /** The person's. */
  side: number;
  strength: number;
  handicap: number;
  variant: number;
  seed: number;
  /** Both players' moves by name, without the rolls. */
  moves: string[];
  /** Of the move that is being entered. In a count, each disputes a group. */
  steps: Step[];
  resigned: boolean;
  /** The stones to lift in a count. Without them Spar judges. */
  dead?: number[];
}

/** Of a game of Go in which both sides have passed. */
interface Count {
  dead: number[];
  owners: number[];
}

interface PlayState {
  board: Board;
  plays: Play[];
  turn: number | null;
  /** The steps that may come next, and the moves that have no steps. */
  next: Step[];
  others: string[];
  /** The move that the steps make, once they make one. */
  made: string | null;
  /** Why the last step is not allowed. All else is then as before it. */
  refusal: string | null;
  result: Result | null;
  count: Count | null;
}

// What the page's modules hand each other.

interface Point {
  x: number;
  y: number;
}

/** All that is drawn on a board. */
interface Scene {
  board: Board;
  /** The colour at the bottom. */
  near: string;
  last?: Play;
  choices?: Choice[];
  ownership?: number[];
  dead?: number[];
  next?: Step[];
}

/** A board and its pieces, in units of which a piece takes about one. */
interface Drawing {
  width: number;
  height: number;
  parts: SVGElement[];
  /** Where a step of a play, made or yet to make, starts and ends. */
  trace(play: Play, made: boolean): [Point, Point][];
  /** All that a click may mean. */
  places: number[];
  /** Whether the side at the bottom has a piece there, of a kind that is moved. */
  hasNearPiece?(place: number): boolean;
  /** Where a piece would leave a place or arrive at it, and what a click there may hit. */
  place(place: number, end: "from" | "to"): Point & { area: Record<string, number> };
  /** Moves the pieces of the play that has just been made. */
  animate?(play: Play): void;
}

interface Tab {
  /** With what follows the tab's name in the address. */
  show(rest: string[]): void;
  /** Every few seconds while it is on show. */
  refresh?(): void;
  /** While the server is gone, with the run's last figures if it sent them. */
  freeze?(last?: Run): void;
  hide?(): void;
  /** By KeyboardEvent.key. */
  keys: Record<string, () => void>;
}
