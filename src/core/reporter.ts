/** How a part talks to the person, never to a model, while it sets something up. */
export interface Reporter {
  notice(text: string): void;
  /** Long work under one label; it is over once `done` reaches `total`. */
  progress(label: string, done: number, total: number, unit?: 'bytes'): void;
  /** Absent when there is nobody to ask. */
  confirm?(question: string): Promise<boolean>;
}

export const SILENT: Reporter = { notice() {}, progress() {} };
