// npm run bench:ocr -- [--from SEED] [--screens N] [--no-peer] [--show]
// Draws labels on a canvas, and counts those that Errand lists exactly and at their place. The peer is the same
// Tesseract given the whole screenshot, in its mode for sparse text.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { createErrand } from 'errand-agent';
import { createWorker, OEM, PSM } from 'tesseract.js';
import { median } from '../support/median.js';
import { drawing, PAGE } from './draw.js';

const { values } = parseArgs({
  options: {
    from: { type: 'string', default: '1001' },
    screens: { type: 'string', default: '30' },
    'no-peer': { type: 'boolean' },
    show: { type: 'boolean' },
  },
});

async function openPeer() {
  const data = dirname(createRequire(import.meta.url).resolve('@tesseract.js-data/eng'));
  const options = { langPath: join(data, '4.0.0_best_int'), cacheMethod: 'none' };
  const worker = await createWorker('eng', OEM.LSTM_ONLY, options);
  await worker.setParameters({ tessedit_pageseg_mode: PSM.SPARSE_TEXT, debug_file: '/dev/null' });
  return worker;
}

const home = mkdtempSync(join(tmpdir(), 'errand-ocr-'));
writeFileSync(join(home, 'page.html'), PAGE);
const errand = createErrand({ home });
const workspace = await errand.open({ url: join(home, 'page.html') });
const peer = values['no-peer'] ? undefined : await openPeer();

const byErrand = async () => (await workspace.observe()).screen.nodes.filter(({ role }) => role === 'ocr');
async function byPeer() {
  const { data } = await peer.recognize(Buffer.from(await workspace.screenshot()), {}, { blocks: true });
  const lines = (data.blocks ?? []).flatMap(({ paragraphs }) => paragraphs).flatMap(({ lines }) => lines);
  return lines.map(({ text, bbox: { x0, y0, x1, y1 } }) => ({
    name: text.trim(),
    bounds: { x: x0, y: y0, width: x1 - x0, height: y1 - y0 },
  }));
}
const readers = { Errand: byErrand, 'Errand, again': byErrand, ...(peer && { 'Tesseract alone': byPeer }) };
const tallies = Object.fromEntries(Object.keys(readers).map((name) => [name, { labels: [], extra: 0, ms: [] }]));

const isAt = ({ x, y }, { bounds }) =>
  Math.abs(bounds.x + bounds.width / 2 - x) < 150 && Math.abs(bounds.y + bounds.height / 2 - y) < 30;

for (let seed = Number(values.from); seed < Number(values.from) + Number(values.screens); seed++) {
  const labels = await workspace.evaluate(drawing(seed));
  for (const [reader, read] of Object.entries(readers)) {
    const [tally, began] = [tallies[reader], performance.now()];
    const nodes = await read();
    tally.ms.push(performance.now() - began);
    tally.extra += nodes.filter((node) => !labels.some((label) => isAt(label, node))).length;
    for (const label of labels) {
      const names = nodes.filter((node) => isAt(label, node)).map(({ name }) => name);
      const right = names.includes(label.text);
      tally.labels.push({ kind: label.kind, right, wrong: !right && names.length > 0 });
      if (values.show && !right && reader === 'Errand')
        console.log(seed, label.style, label.size, label.font, label.text, names);
    }
  }
}

const share = (labels) => `${labels.filter(({ right }) => right).length}/${labels.length}`;
const rows = Object.entries(tallies).map(([reader, { labels, extra, ms }]) => {
  const kinds = [...new Set(labels.map(({ kind }) => kind))];
  const byKind = Object.fromEntries(kinds.map((kind) => [kind, share(labels.filter((one) => one.kind === kind))]));
  const misread = labels.filter(({ wrong }) => wrong).length;
  return [
    reader,
    { right: share(labels), ...byKind, misread, 'icons read as text': extra, ms: Math.round(median(ms)) },
  ];
});
console.table(Object.fromEntries(rows));
await Promise.all([errand.close(), peer?.terminate()]);
rmSync(home, { recursive: true });
