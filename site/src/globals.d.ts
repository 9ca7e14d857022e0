// Values that the build defines, and the messages between python.js and worker.js.

/** The files of the Python runtime, relative to the site. tools/bundle.py defines it. */
declare const RUNTIME: {
  pyodideDirectory: string;
  stdlib: string;
  archives: string[];
  worker: string;
  byteCount: number;
};

/** The files that work offline. tools/offline.py defines it. */
declare const PRECACHE_ENTRIES: { url: string; revision: string | null }[];

/** The part of ServiceWorkerGlobalScope that is used. Its declarations conflict with those of the DOM. */
type ServiceWorkerScope = { skipWaiting(): Promise<void>; clients: { claim(): Promise<void> } };

type WorkerRequest =
  | { type: "start"; siteUrl: string; runtime: typeof RUNTIME }
  | { type: "call"; name: string; argumentsJson: string; binaryArguments: Record<string, Uint8Array> };

type WorkerResponse =
  | { type: "progress"; fraction: number }
  | { type: "ready" }
  | { type: "load-error"; message: string }
  | { type: "event"; json: string }
  | { type: "result"; json: string }
  | { type: "exception"; message: string; traceback: string; isFatal: boolean };
