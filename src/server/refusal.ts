import { ErrandError, errorText, explainFileError } from '../core/errors.ts';
import type { FieldFault } from './field-faults.ts';

type Status = 400 | 401 | 403 | 404 | 409 | 413 | 429 | 500 | 502 | 503;

/** A request that will not be met, with the HTTP status that says why. */
export class Refusal extends Error {
  readonly status: Status;
  readonly faults: FieldFault[] | undefined;

  constructor(status: Status, message: string, faults?: FieldFault[]) {
    super(message);
    this.status = status;
    this.faults = faults;
  }
}

const STATUS_OF_KIND = { input: 400, setup: 503, model: 502, surface: 502 } as const;

export function refusalOf(thrown: unknown): Refusal {
  const error = explainFileError(thrown);
  if (error instanceof Refusal) return error;
  if (error instanceof ErrandError) return new Refusal(STATUS_OF_KIND[error.kind], error.message);
  return new Refusal(500, `This is a fault in Errand: ${errorText(error)}`);
}
