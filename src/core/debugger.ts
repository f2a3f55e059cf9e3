export interface ConsoleEntry {
  /** `exception` is an error that no script caught. */
  level: 'exception' | 'error' | 'warning' | 'info' | 'debug';
  text: string;
  /** The script's address and line, where that is known. */
  source?: string;
}

export interface LoggedRequest {
  /** From 1, in the order of leaving. Each hop of a redirect has its own. */
  number: number;
  method: string;
  url: string;
  /** It fetches a picture, a font, a style or a script. */
  isAsset: boolean;
  status?: number;
  /** Why no whole answer came. */
  failure?: string;
  requestHeaders: Record<string, string>;
  responseHeaders: Record<string, string>;
}

/** `binary`: it is no text. `gone`: the browser no longer has it, or it is too large. */
export type Body = { text: string } | { missing: 'binary' | 'gone' };

/** The newest entries of a log, and how many it has had in all. */
export interface Log<Entry> {
  entries: readonly Entry[];
  total: number;
}

/** A developer's view of a page. Nothing that it gives is redacted. */
export interface Debugger {
  /** Nothing is logged before this. */
  start(): void;
  readonly console: Log<ConsoleEntry>;
  readonly requests: Log<LoggedRequest>;
  bodies(request: LoggedRequest): Promise<{ sent?: Body | undefined; received?: Body | undefined }>;
  resize(width: number, height: number): Promise<void>;
  /** Prints the page into the download folder, and gives the file's path. */
  savePdf(name: string): Promise<string>;
}
