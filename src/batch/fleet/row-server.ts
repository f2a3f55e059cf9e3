import { hostname } from 'node:os';
import { join } from 'node:path';
import { errorText } from '../../core/errors.ts';
import type { RunResult } from '../../core/events.ts';
import type { Errand } from '../../errand.ts';
import { mayHaveSent, recordedCalls } from '../../runs/recorded-calls.ts';
import { mergeOptions, type RunOptions } from '../../runtime/options.ts';
import { abortable } from '../../util/abortable.ts';
import { parseJsonLines } from '../../util/json-lines.ts';
import { RateLimiter } from '../rate-limiter.ts';
import { failure, RowRunner, type Unfinished } from '../row-runner.ts';
import { Claim } from './claim.ts';
import type { Database } from './database.ts';
import { type Payload, unpackPayload } from './payload.ts';
import type { Ticket } from './queue.ts';
import { unseal } from './seal.ts';
import { sharedAccount } from './shared-account.ts';

const MAX_ATTEMPTS = 5;
const MAX_KNOWN_BATCHES = 16;

export interface WorkerSetup {
  errand: Errand;
  home: string;
  /** The worker's own flags, which win over a batch's settings. */
  flags: RunOptions;
  /** The sign-in that its own settings name. */
  as: string | undefined;
  /** Opens the sign-in that comes with a batch. */
  key: string | undefined;
  onResult(result: RunResult): void;
}

interface Unpacked {
  runner: RowRunner;
  rateLimiter: RateLimiter;
  options: RunOptions;
}

function givenUp(earlier: Unfinished | undefined): RunResult {
  const answer = `${MAX_ATTEMPTS} workers died while doing it.`;
  if (!recordedCalls(parseJsonLines(earlier?.journal ?? '')).some(mayHaveSent)) return failure(answer, earlier?.run);
  return { ...failure(`${answer} It may have taken effect.`, earlier?.run), mayHaveActed: true };
}

/** Does the rows that tickets point to. */
export class RowServer {
  private readonly database: Database;
  private readonly setup: WorkerSetup;
  private readonly known = new Map<string, Promise<Unpacked>>();

  constructor(database: Database, setup: WorkerSetup) {
    this.database = database;
    this.setup = setup;
  }

  /** Leaves the row with its result, or free for another attempt. `leaving` cuts its wait for a turn short. */
  async serve(ticket: Ticket, leaving: AbortSignal, interrupt: AbortSignal): Promise<'over' | 'handed back'> {
    const claim = new Claim(this.database, ticket);
    const row = await claim.take();
    if (!row) return 'over';
    const earlier = await claim.unfinished();

    const attempt = async (): Promise<RunResult | undefined> => {
      if (row.attempts > MAX_ATTEMPTS) return givenUp(earlier);
      const { runner, rateLimiter, options } = await this.unpacked(ticket.batch, row.digest);
      if (!(await rateLimiter.grant('row', leaving))) return undefined;
      const signal = AbortSignal.any([interrupt, claim.lost]);
      // No call acts until the database knows of it, and has confirmed that the row is still ours.
      const committing = () => abortable(claim.flush(), signal);
      return runner.run(row.inputs, earlier, {
        ...options,
        signal,
        hooks: { wrapModel: (model) => rateLimiter.wrap(model), extensions: [{ create: () => ({ committing }) }] },
        forget: () => claim.forget(),
        onEvent(event) {
          claim.record(event);
          if (event.type === 'asked') void claim.flush();
        },
      });
    };
    const unusable = (error: unknown): RunResult => ({ ...failure(errorText(error)), error: 'setup' });
    const result = row.halted ? undefined : await attempt().catch(unusable);

    if (result && result.cause !== 'interrupted' && result.error !== 'setup') {
      if (await claim.finish(result)) this.setup.onResult(result);
      return 'over';
    }
    if (result?.error === 'setup') await this.halt(ticket.batch, `The worker on ${hostname()} says: ${result.answer}`);
    await claim.release();
    return leaving.aborted ? 'handed back' : 'over';
  }

  /** A missing key or a full disk would fail every row that comes here. */
  private async halt(batch: string, fault: string): Promise<void> {
    await this.database.query('UPDATE errand.batches SET halted = true, fault = $2 WHERE id = $1', batch, fault);
  }

  private unpacked(batch: string, digest: string): Promise<Unpacked> {
    const found = this.known.get(digest) ?? this.unpack(batch, digest);
    this.known.delete(digest);
    this.known.set(digest, found);
    found.catch(() => this.known.delete(digest));
    const [oldest = ''] = this.known.keys();
    if (this.known.size > MAX_KNOWN_BATCHES) this.known.delete(oldest);
    return found;
  }

  private async unpack(batch: string, digest: string): Promise<Unpacked> {
    const { errand, home, flags, as, key } = this.setup;
    const [row] = await this.database.query<{ parcel: string }>(
      'SELECT parcel FROM errand.batches WHERE id = $1',
      batch,
    );
    const payload: Payload = JSON.parse(row?.parcel ?? '');
    const folder = join(home, 'parcels', digest.replace(/\W/g, '').slice(0, 16));
    const options = mergeOptions<RunOptions>(unpackPayload(payload, folder), flags);
    const sent = payload.signIn && !flags.as ? unseal(payload.signIn, key) : undefined;
    const work = { ...payload.work, scriptPath: join(folder, 'script.py') };
    return {
      options,
      runner: new RowRunner(errand, work, { home, as: options.as ?? as, sent }),
      rateLimiter: new RateLimiter(payload.limits, sharedAccount(this.database, batch)),
    };
  }
}
