// The size of a Calc screen, and the time that it takes to observe a long sheet beside a short one.
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { median } from '../support/median.js';
import { orders, writeSheet } from './office-files.js';
import { onRig } from './on-rig.js';

const [MAX_TOKENS, MAX_RATIO] = [1200, 1.5];
const [TURNS, LOOKS] = [5, 3];

const filled = (cell) => Array.from({ length: 200 }, (_, row) => Array.from({ length: 30 }, (_, at) => cell(row, at)));
const SHEETS = {
  'short.ods': orders(200),
  'long.ods': orders(20_000),
  'figures.ods': filled((row, at) => ((row + 1) * 7919 * (at + 3)) / 100),
  'prose.ods': filled((row, at) => `Delivery ${row} to gate ${at} was signed for by the night porter, a day late`),
};

await onRig((inWorkspace) =>
  inWorkspace('desktop', async ({ workspace, act, folder }) => {
    const rows = {};
    const tokens = async () => encode((await workspace.observe()).text).length;
    for (const [name, cells] of Object.entries(SHEETS)) {
      await act(`open_file("${writeSheet(join(folder, name), cells)}")`);
      const atTop = await tokens();
      await act(`click(control("cell", "C${cells.length - 40}"))`);
      rows[name] = {
        rows: cells.length,
        columns: cells[0].length,
        'tokens at the top': atTop,
        'further down': await tokens(),
      };
    }
    // The two take turns, so that the machine's load falls on both alike.
    const times = { 'short.ods': [], 'long.ods': [] };
    for (let turn = 0; turn < TURNS; turn++) {
      for (const [name, ms] of Object.entries(times)) {
        await act(`switch_window("${name}")`);
        for (let look = 0; look < LOOKS; look++) {
          const began = performance.now();
          await workspace.observe();
          ms.push(performance.now() - began);
        }
      }
    }
    for (const [name, ms] of Object.entries(times)) rows[name]['observe ms'] = Math.round(median(ms));
    console.table(rows);
    const most = Math.max(...Object.values(rows).flatMap((row) => [row['tokens at the top'], row['further down']]));
    const ratio = median(times['long.ods']) / median(times['short.ods']);
    console.log(`The largest screen has ${most} tokens (at most ${MAX_TOKENS}).`);
    console.log(`The long sheet takes ${ratio.toFixed(2)} times as long as the short one (at most ${MAX_RATIO}).`);
    if (most > MAX_TOKENS || ratio > MAX_RATIO) process.exitCode = 1;
  }),
);
