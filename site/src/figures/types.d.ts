import type { PlayRange, Response, View } from "#player/protocol.js";

/** A figure's settings by name, as in `FigureSession.state`. */
export type State = Record<string, unknown>;

/** What the build writes into a figure's element. perceptron_lib/worker/figures.py documents the fields. */
export interface FigureConfig {
  origin: { name?: string; call?: string; exercise?: string };
  title: string;
  state: State;
  opening: View;
}

/** A display of a figure. A figure has several while the speaker view is open. */
export interface Observer {
  /** False after its window has closed. */
  readonly isConnected: boolean;
  receive(response: Response): void;
  followRange(range: PlayRange): void;
}
