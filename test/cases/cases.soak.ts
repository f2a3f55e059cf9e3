import { afterAll, describe, test } from 'vitest';
import { connectMcp } from '../support/mcp.ts';
import { playCase } from './play-case.ts';
import { CASES, CASES_FOLDER, serveCases, serveWidgets, WIDGET_CASES } from './serve-cases.ts';

const ROUNDS = Number(process.env.ROUNDS ?? 5);
/** Most of a case is waiting, so several are played at a time. Each lane keeps one browser for all its cases. */
const LANES = 3;

async function openLane() {
  const [pages, widgets, mcp] = await Promise.all([
    serveCases(),
    serveWidgets(),
    connectMcp(['--allow-path', CASES_FOLDER]),
  ]);
  afterAll(() => Promise.all([mcp.close(), pages.close(), widgets.close()]));
  return (one) => playCase(mcp, one.folder ? widgets : pages, one);
}

const lanes = [];
while (lanes.length < LANES) lanes.push(await openLane());

describe.each(Array.from({ length: ROUNDS }, (_, index) => index + 1))('round %i', (round) => {
  const cases = [...WIDGET_CASES, ...CASES];
  for (const [lane, play] of lanes.entries()) {
    describe.concurrent(`lane ${lane + 1}`, () => {
      for (const one of cases.filter((_, index) => (index + round) % LANES === lane))
        test(one.id, { concurrent: false }, () => play(one));
    });
  }
});
