/** Ends an exploration. Its message tells the user what was looked for, and what was seen. */
export class GiveUp extends Error {}

/** A search has ended with nothing. With `hasRecord`, it found the record but not what was wanted of it. */
export class NotFound extends GiveUp {
  readonly hasRecord: boolean;

  constructor(message: string, hasRecord = false) {
    super(message);
    this.hasRecord = hasRecord;
  }
}
