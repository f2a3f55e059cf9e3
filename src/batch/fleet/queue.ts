import { createPostgresBackend, type Job, withBackend } from 'bullmq';
import type { Database } from './database.ts';

const { Queue, Worker } = withBackend(createPostgresBackend);

/** A job only points to a row: the row's own record says whether it is still to do. */
export interface Ticket {
  batch: string;
  key: string;
}

const connectionTo = ({ connection }: Database) => ({ ...connection, schema: 'errand_queue', migrate: true });

/** Each surface has a queue, so a row goes only to a worker that has its surface. */
const nameFor = (surface: string): string => `rows-${surface}`;

/** BullMQ reports each failed try, but `Database` has told of the outage already. */
const ignore = (): void => {};

async function ready<Client extends { waitUntilReady(): Promise<unknown>; close(): Promise<void> }>(
  client: Client,
  database: Database,
): Promise<Client> {
  try {
    await client.waitUntilReady();
    return client;
  } catch (error) {
    await client.close();
    throw database.explain(error);
  }
}

export async function openQueue(database: Database, surface: string) {
  const options = {
    connection: connectionTo(database),
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
  };
  const queue = await ready(new Queue(nameFor(surface), options).on('error', ignore), database);
  return {
    /** A ticket that is in the queue already is not added again. */
    async add(tickets: Ticket[]): Promise<void> {
      const jobs = tickets.map((data) => ({ name: 'row', data, opts: { jobId: `${data.batch}-${data.key}` } }));
      await database.patiently(() => queue.addBulk(jobs));
    },
    close: () => queue.close(),
  };
}

export interface Serving {
  surface: string;
  concurrency: number;
  /** For how many seconds a silent worker keeps its rows. */
  lease: number;
}

/** Takes no ticket until it is told to `run`. */
export function openWorker(database: Database, serving: Serving, serve: (job: Job<Ticket>) => Promise<void>) {
  const options = {
    connection: connectionTo(database),
    autorun: false,
    concurrency: serving.concurrency,
    lockDuration: serving.lease * 1000,
    stalledInterval: serving.lease * 500,
    // The row counts its own attempts, so that it can end with a result.
    maxStalledCount: 1000,
    runRetryDelay: 1000,
  };
  const worker = new Worker(nameFor(serving.surface), serve, options);
  return ready(worker.on('error', ignore), database);
}
