import { connect } from 'node:net';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ErrandError, errorText } from '../../core/errors.ts';
import { fill } from '../../core/placeholders.ts';
import type { Reporter } from '../../core/reporter.ts';
import { digest } from '../../util/digest.ts';
import { within } from '../within.ts';
import type { Suite } from './load-suite.ts';
import type { Stage, SuiteContext, Variables } from './schema.ts';
import { startCommand } from './start-command.ts';

/** Below the range from which systems hand out ports. */
const PORTS = { first: 20_000, count: 10_000 };

const answersAt = (host: string, port: number): Promise<boolean> =>
  new Promise((resolve) => {
    const socket = connect({ host, port, timeout: 1000 });
    for (const event of ['connect', 'error', 'timeout']) {
      socket.on(event, () => {
        socket.destroy();
        resolve(event === 'connect');
      });
    }
  });

const isServed = async (port: number): Promise<boolean> =>
  (await answersAt('127.0.0.1', port)) || answersAt('::1', port);

/** The same port each time, as the address is part of every request and so of the cache's key. */
async function portFor(suite: Suite, reporter: Reporter): Promise<string> {
  const usual = PORTS.first + (Number.parseInt(digest(suite.name).slice(0, 8), 16) % PORTS.count);
  let port = usual;
  // A suite that starts nothing has no use for a free port.
  if (suite.server || suite.setup) while (await isServed(port)) port++;
  if (port !== usual) reporter.notice(`Port ${usual} is taken, so {{ port }} is ${port}: cached replies will not fit.`);
  return String(port);
}

export async function runStage(
  suite: Suite,
  stage: Stage,
  what: string,
  { vars, signal }: SuiteContext,
): Promise<void> {
  if (typeof stage === 'function') {
    await within(suite.timeout, what, signal, (inTime) => stage({ vars, signal: inTime })).catch((error) => {
      if (signal.aborted || error instanceof ErrandError) throw error;
      throw new ErrandError('setup', `${what} failed: ${errorText(error)}`, { cause: error });
    });
    return;
  }
  for (const command of [stage ?? []].flat()) {
    signal.throwIfAborted();
    const { ended, stop } = startCommand(command, vars, dirname(suite.path));
    const fault = await within(suite.timeout, `${what} "${command}"`, signal, () => ended).catch(async (error) => {
      await stop();
      throw error;
    });
    if (fault) throw new ErrandError('setup', `${what} ${fault.message}`);
  }
}

/** Does work between a set-up and its tear-down, which runs whatever happens, even after a set-up that failed. */
export async function betweenStages<Result>(
  suite: Suite,
  { setup, teardown }: { setup?: Stage; teardown?: Stage },
  context: SuiteContext & { reporter: Reporter },
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    await runStage(suite, setup, 'The set-up', context);
    return await work();
  } finally {
    const unstoppable = { vars: context.vars, signal: new AbortController().signal };
    await runStage(suite, teardown, 'The tear-down', unstoppable).catch((error) =>
      context.reporter.notice(errorText(error)),
    );
  }
}

async function whileServing<Result>(suite: Suite, { vars, signal }: SuiteContext, work: () => Promise<Result>) {
  if (!suite.server) return work();
  const port = Number(vars.port);
  if (await isServed(port)) throw new ErrandError('setup', `Port ${port} is taken. Free it, or give --var port=N.`);
  const server = startCommand(suite.server, vars, dirname(suite.path));
  try {
    await within(suite.timeout, `Waiting for the server on port ${port}`, signal, async (inTime) => {
      while (!(await isServed(port))) {
        const pause = sleep(100, undefined, { signal: inTime });
        const fault = await Promise.race([server.ended.then((ending) => ending ?? pause), pause]);
        if (fault) throw new ErrandError('setup', `The server ${fault.message}`);
      }
    });
    return await work();
  } finally {
    await server.stop();
  }
}

/** Sets a suite up, starts its server, does the work, and takes it all down again. */
export async function withSuite<Result>(
  suite: Suite,
  { signal, reporter }: { signal: AbortSignal; reporter: Reporter },
  work: (vars: Variables) => Promise<Result>,
): Promise<Result> {
  const port = suite.vars.port ?? (await portFor(suite, reporter));
  if (!/^[1-9]\d*$/.test(port) || Number(port) > 65_535) {
    throw new ErrandError('input', `The variable "port" cannot be "${port}": expected a number from 1 to 65535.`);
  }
  const filled = Object.entries(suite.vars).map(([name, value]) => [name, fill(value, { port })]);
  const context = { vars: { ...Object.fromEntries(filled), port }, signal, reporter };
  return betweenStages(suite, suite, context, () => whileServing(suite, context, () => work(context.vars)));
}
