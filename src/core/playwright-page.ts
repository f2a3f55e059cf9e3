/** The part of Playwright's `Page` that Errand uses, so that any version of Playwright fits and none is required. */
export interface PlaywrightPage {
  context(): {
    newCDPSession(page: never): Promise<unknown>;
    newPage(): Promise<PlaywrightPage>;
  };
  isClosed(): boolean;
  close(): Promise<void>;
}
