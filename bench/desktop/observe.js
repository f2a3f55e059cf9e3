// Times `observe` of `errand mcp`, from the client, beside a plain xa11y walk of the same window.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { startRig } from '../../test/desktop/rig.js';
import { median } from '../support/median.js';

const TARGET = 3;
const WARM_UPS = 3;
const ROUNDS = 11;
const WINDOWS = {
  'Mousepad (GTK 3)': 'open_app("Mousepad")',
  'Save dialog (GTK 3)': 'press("Control+Shift+s")',
  'FeatherPad (Qt 5)': 'open_app("FeatherPad")',
  'Calculator (GTK 4)': 'open_app("Calculator")',
};

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const rig = await startRig();
const client = new Client({ name: 'bench', version: '0' });
const peer = fork(here('plain-walk.js'), { env: rig.env });

async function tool(name, input = {}) {
  const began = performance.now();
  const { content, isError } = await client.callTool({ name, arguments: input });
  if (isError) throw new Error(content[0].text);
  return { ms: performance.now() - began, text: content[0].text };
}

async function measure() {
  const rounds = [];
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    const ours = await tool('observe');
    peer.send('walk');
    const [theirs] = await once(peer, 'message', { signal: AbortSignal.timeout(60_000) });
    if (!ours.text.startsWith(`Window: ${theirs.title} |`)) throw new Error('The two read different windows.');
    if (round >= WARM_UPS) rounds.push({ ours, theirs });
  }
  const [ours, theirs] = ['ours', 'theirs'].map((side) => median(rounds.map((round) => round[side].ms)));
  return {
    controls: rounds[0].ours.text.match(/\[\d+\] /g).length,
    'errand ms': Number(ours.toFixed(1)),
    'xa11y nodes': rounds[0].theirs.nodes,
    'xa11y ms': Number(theirs.toFixed(1)),
    'times faster': Number((theirs / ours).toFixed(1)),
  };
}

try {
  const args = [here('../../dist/cli.js'), 'mcp', '--surface', 'desktop'];
  const env = { ...rig.env, ERRAND_HOME: join(rig.home, 'errand') };
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  const rows = {};
  for (const [name, calls] of Object.entries(WINDOWS)) {
    await tool('act', { calls });
    rows[name] = await measure();
  }
  console.table(rows);
  const missed = Object.keys(rows).filter((name) => rows[name]['times faster'] < TARGET);
  console.log(missed.length > 0 ? `Under ${TARGET}x: ${missed.join(', ')}.` : `Each is at least ${TARGET}x faster.`);
  process.exitCode = missed.length > 0 ? 1 : 0;
} finally {
  peer.kill();
  await client.close();
  await rig.stop();
}
