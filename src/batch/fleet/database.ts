import ms from 'ms';
import pRetry from 'p-retry';
import pg from 'pg';
import { ErrandError, errorCode, errorText } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import { refuseNewerFormat } from '../../util/json-lines.ts';
import { TABLES, TABLES_VERSION } from './tables.ts';

const OUTAGE_MINUTES = 15;
const RETRY_MS = 500;

/** Lost connections, a server that is starting, stopping or out of room, a standby, and a deadlock. */
const PASSING = /^(08|53|57|25006|40)/;

const mayPass = (error: unknown): boolean => !(error instanceof pg.DatabaseError) || PASSING.test(error.code ?? '');

/** Connecting to a name with several addresses fails with no message. */
const reasonOf = (error: unknown): string => errorText(error) || String(errorCode(error));

/** The fleet's PostgreSQL. Every statement must be safe to repeat, as it is sent again after an outage. */
export class Database {
  /** Its address without credentials. */
  readonly name: string;
  readonly connection;
  private readonly pool: pg.Pool;
  private readonly reporter: Reporter;
  private readonly closing = new AbortController();
  private down = false;

  private constructor(address: string, reporter: Reporter) {
    if (!/^postgres(ql)?:\/\//.test(address) || !URL.canParse(address)) {
      throw new ErrandError('input', '--queue must be an address such as postgres://user@host:5432/database.');
    }
    const url = new URL(address);
    this.name = url.host + url.pathname;
    // Options in the address would replace those that BullMQ adds, and its search_path with them.
    const options = url.searchParams.getAll('options').at(-1);
    url.searchParams.delete('options');
    this.reporter = reporter;
    this.connection = {
      connectionString: options === undefined ? address : url.href,
      options,
      max: 2,
      keepAlive: true,
      connectionTimeoutMillis: 10_000,
      query_timeout: 60_000,
    };
    // A connection that breaks while it is idle is replaced at its next use.
    this.pool = new pg.Pool(this.connection).on('error', () => {});
  }

  /** Fails at once if the database cannot be used, and makes the tables if they are missing. */
  static async open(address: string, reporter: Reporter): Promise<Database> {
    const database = new Database(address, reporter);
    try {
      await database.pool.query(TABLES);
      const { rows } = await database.pool.query('SELECT version FROM errand.format');
      refuseNewerFormat(`The queue at ${database.name}`, rows[0]?.version, TABLES_VERSION);
      return database;
    } catch (error) {
      await database.close();
      throw database.explain(error);
    }
  }

  explain(error: unknown): ErrandError {
    if (error instanceof ErrandError) return error;
    return new ErrandError('setup', `Cannot use the queue at ${this.name}: ${reasonOf(error)}.`, { cause: error });
  }

  /** Tries `work` until the database is back, or the outage has lasted too long. */
  async patiently<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = await pRetry(work, {
      retries: Number.POSITIVE_INFINITY,
      maxRetryTime: ms(`${OUTAGE_MINUTES}m`),
      minTimeout: RETRY_MS,
      factor: 1,
      signal: this.closing.signal,
      shouldRetry: ({ error }) => {
        if (!mayPass(error) || this.closing.signal.aborted) return false;
        if (!this.down)
          this.reporter.notice(`${this.explain(error).message} Trying again for ${OUTAGE_MINUTES} minutes.`);
        this.down = true;
        return true;
      },
    }).catch((error) => Promise.reject(this.explain(error)));
    if (this.down) this.reporter.notice('The queue is back.');
    this.down = false;
    return result;
  }

  async query<Row extends object>(text: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.patiently(() => this.pool.query<Row>(text, values))).rows;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.pool.end();
  }
}
