import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import pTimeout from 'p-timeout';
import { ErrandError, errorCode } from '../core/errors.ts';
import type { Reporter } from '../core/reporter.ts';
import { Errand } from '../errand.ts';
import type { RunOptions } from '../runtime/options.ts';
import { Resources } from '../runtime/resources.ts';
import { createApp } from './app.ts';
import { Batches } from './batches/batches.ts';
import { Evaluations } from './evaluations.ts';
import { LiveRuns } from './live-runs.ts';
import { Recorder } from './scripts/recorder.ts';
import { serveSockets } from './sockets.ts';
import { serverToken } from './token.ts';

const LOOPBACK = '127.0.0.1';
/** Time for open streams to tell their readers that the runs were stopped. */
const FAREWELL_MS = 100;

interface ServerOptions {
  port: number;
  newToken: boolean;
  defaults: RunOptions;
  reporter: Reporter;
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const fault = errorCode(error) === 'EADDRINUSE' ? 'is in use' : `cannot be used (${errorCode(error)})`;
    throw new ErrandError('setup', `Port ${port} ${fault}. Choose another with --port, or any free one with --port 0.`);
  }
  return (server.address() as AddressInfo).port;
}

/** Whoever watches a run start is told of downloads too. */
function alsoToStartingRuns(reporter: Reporter, runs: () => LiveRuns): Reporter {
  return {
    notice: (text) => reporter.notice(text),
    progress(label, done, total, unit) {
      reporter.progress(label, done, total, unit);
      if (unit !== 'bytes') return;
      const notice = `${label}: ${total > 0 ? Math.floor((100 * done) / total) : 100}%`;
      for (const run of runs().underWay) run.tell(notice);
    },
  };
}

export async function startServer({ port, newToken, defaults, reporter }: ServerOptions) {
  const resources = new Resources({ reporter: alsoToStartingRuns(reporter, () => runs) });
  const { home } = resources.environment.places;
  // A request brings the defaults itself, as it may have to leave one out.
  const errand = new Errand(resources, {});
  const runs: LiveRuns = new LiveRuns(errand, home);
  const evaluations = new Evaluations(resources);
  const token = serverToken(home, newToken);
  const [batches, recorder] = [new Batches(), new Recorder()];
  const services = { home, resources, errand, defaults, runs, evaluations, batches, recorder };
  const app = createApp(services, token);
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const sockets = serveSockets(server, services, token);
  return {
    address: `http://${LOOPBACK}:${await listen(server, port)}/?token=${token}`,
    async close(): Promise<void> {
      const closed = once(server.close(), 'close');
      await evaluations.close();
      await Promise.all([batches.close(), recorder.stop()]);
      await errand.close();
      await pTimeout(closed, { milliseconds: FAREWELL_MS, message: false });
      server.closeAllConnections();
      sockets.close();
    },
  };
}
