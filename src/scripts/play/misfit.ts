/** The control was not ready, and nothing was sent to it. */
export const NOT_READY = /^errors\/\w+\/(stale|gone|relabelled|covered|hidden|disabled)$/;

/** A call that did not work. `code` is the name of the prompt that explains why. */
export class Misfit extends Error {
  readonly call: string;
  readonly code: string;

  constructor(call: string, code: string, reason: string) {
    super(reason);
    this.call = call;
    this.code = code;
  }
}

/** The site has changed. Any other failure is the fault of a value, of the site or of a rule, which no repair may get round. */
export const isHealable = ({ code, call }: Misfit): boolean =>
  !call.startsWith('expect_sent(') &&
  /^errors\/(replay\/(missing|ambiguous)|\w+\/(covered|hidden|not-editable|not-a-select))$/.test(code);
