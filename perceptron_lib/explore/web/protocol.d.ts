// The messages between a player and Python. protocol.py documents the fields.

export type Value = number | string | boolean;

export interface Request {
  type: string;
  from?: string;
  name?: string;
  value?: Value;
  step?: number;
  version?: number;
  indices?: number[];
  [field: string]: unknown;
}

export interface Frame<Element = string> {
  index: number;
  sentence: string;
  hint: string;
  layers: Element[][];
}

/** A frame in which a number is the index of one of the last view's elements. */
export type Patch = Frame<string | number>;

export interface Control {
  kind: "slider" | "count" | "notches" | "menu" | "buttons" | "switch" | "toggle" | "text";
  label: string;
  value: Value;
  low: number;
  high: number;
  step: number;
  options: Value[];
  readout: string;
  enabled: boolean;
  visible: boolean;
}

export interface TrackedControl {
  model: string;
  attribute: "value" | "index";
  position: number;
  step: number;
}

export interface View<ViewFrame = Frame> {
  type: "view";
  version: number;
  last: number;
  rate: number;
  tween: number;
  stops: number[];
  isDraft: boolean;
  isEditable: boolean;
  frame: ViewFrame;
  serial?: number;
  base?: number | null;
  cause?: { type?: string; from?: string };
  controls?: Record<string, Control>;
  buttons?: string[];
  folded?: string[];
  trackedControls?: Record<string, TrackedControl>;
  keepPreviewsOf?: string | null;
}

export interface Preview<PreviewFrame = Frame> {
  control: string;
  position: number;
  last: number;
  hasSideEffects: boolean;
  frame: PreviewFrame;
}

export interface Selection {
  x: number;
  y: number;
  description: string;
  help: string;
}

export interface TableRow {
  label: string;
  group: number;
  index: number;
  cells: string[];
  target: number | null;
  canMove: boolean;
  canPress: boolean;
}

export interface Table {
  columns: string[];
  classes: string[];
  rows: TableRow[];
  note: string;
}

export interface Done {
  type: "done";
  of: string;
  to?: string;
  error?: string;
  state?: Record<string, unknown>;
  selection?: Selection | null;
  table?: Table;
}

export interface Stored {
  type: "stored";
  widget: string;
  html: string;
}

export type Response =
  | View<Patch>
  | Done
  | Stored
  | ({ type: "preview"; base: number | null } & Preview<Patch>)
  | { type: "frame"; version: number; base?: number | null; frame: Patch }
  | { type: "progress"; fraction: number }
  | { type: "file"; name: string; to: string }
  | { type: "error"; error: string }
  | { type: "play" };

export type Send = (request: Request) => void;

/** A range of frames that is being played, as passed between two views of one figure. */
export interface PlayRange {
  from: number;
  to: number;
  speed: number;
}

/** The value of the widget's `edits` trait. saved_edits.py documents the metadata. */
export interface EditsRecord {
  cell?: string;
  key: string;
  states: object[] | null;
  earlierCount: number;
}
