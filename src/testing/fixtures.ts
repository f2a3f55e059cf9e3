import { resolve } from 'node:path';
import type { PlaywrightPage } from '../core/playwright-page.ts';
import { createErrand, type Errand } from '../errand.ts';
import { writeAtomically } from '../util/files.ts';
import { type TestErrand, type TestOptions, type TestPlace, testErrand } from './test-errand.ts';

type Use<Value> = (value: Value) => Promise<void>;

interface Runner extends TestPlace {
  page?: PlaywrightPage | undefined;
  hasFailed(): boolean;
  attach(name: string, body: Buffer, contentType: string): Promise<unknown>;
}

async function withErrand(errand: Errand, options: TestOptions, runner: Runner, use: Use<TestErrand>): Promise<void> {
  const workspace = await errand.open({ page: runner.page });
  const log: string[] = [];
  try {
    await use(testErrand(workspace, options, runner, log));
    if (!runner.hasFailed()) return;
    // A page that has crashed gives neither, and the steps are still worth having.
    const screen = await workspace.observe().catch(() => undefined);
    await runner.attach('errand-steps.txt', Buffer.from([...log, '', screen?.text ?? ''].join('\n')), 'text/plain');
    const picture = await workspace.screenshot().catch(() => undefined);
    if (picture) await runner.attach('errand-screenshot.png', Buffer.from(picture), 'image/png');
  } finally {
    await workspace.close();
  }
}

/** One `Errand` serves many tests, so that a model is loaded and a browser started only once. */
function sharedErrand({ update: _, ...options }: TestOptions) {
  // biome-ignore lint/correctness/noEmptyPattern: both runners read a fixture's needs from this pattern
  return async ({}, use: Use<Errand>): Promise<void> => {
    const errand = createErrand({ memory: 'none', ...options });
    await use(errand).finally(errand.close);
  };
}

interface PlaywrightTestInfo {
  file: string;
  titlePath: string[];
  status?: string;
  expectedStatus: string;
  annotations: { type: string; description?: string }[];
  attach(name: string, options: { body: Buffer; contentType: string }): Promise<void>;
}

export interface ErrandFixtures {
  errand: TestErrand;
}

type Shared = { errandShared: Errand };

/** For Playwright Test's `test.extend`. `errand` works in the test's `page`. */
export function playwrightFixtures(options: TestOptions = {}) {
  return {
    errandShared: [sharedErrand(options), { scope: 'worker' }] as [
      ReturnType<typeof sharedErrand>,
      { scope: 'worker' },
    ],
    errand: (
      { page, errandShared }: Shared & { page: PlaywrightPage },
      use: Use<TestErrand>,
      info: PlaywrightTestInfo,
    ) => {
      const runner: Runner = {
        page,
        file: info.file,
        name: info.titlePath.slice(1).join(' > '),
        note(description) {
          info.annotations.push({ type: 'errand', description });
          process.stderr.write(`${description}\n`);
        },
        hasFailed: () => info.status !== info.expectedStatus,
        attach: (name, body, contentType) => info.attach(name, { body, contentType }),
      };
      return withErrand(errandShared, options, runner, use);
    },
  };
}

interface VitestContext {
  task: {
    id: string;
    name: string;
    fullTestName?: string;
    file: { filepath: string };
    result?: { state: string; errors?: { message: string }[] | undefined } | undefined;
  };
}

/** Vitest takes no attachment once a test has failed, so the file is saved, and named in the test's error. */
async function attachTo({ id, result }: VitestContext['task'], name: string, body: Buffer): Promise<void> {
  const path = resolve('test-results', `errand-${id}`, name);
  writeAtomically(path, body);
  const [error] = result?.errors ?? [];
  if (error) error.message += `\nSee ${path}`;
}

/** For Vitest's `test.extend`. `errand` works in a browser context of its own, from the option `url`. */
export function vitestFixtures(options: TestOptions = {}) {
  return {
    errandShared: [sharedErrand(options), { scope: 'file' }] as [ReturnType<typeof sharedErrand>, { scope: 'file' }],
    errand: ({ task, errandShared }: Shared & VitestContext, use: Use<TestErrand>) => {
      const runner: Runner = {
        file: task.file.filepath,
        name: task.fullTestName ?? task.name,
        note: (text) => process.stderr.write(`${text}\n`),
        hasFailed: () => task.result?.state === 'fail',
        attach: (name, body) => attachTo(task, name, body),
      };
      return withErrand(errandShared, options, runner, use);
    },
  };
}
