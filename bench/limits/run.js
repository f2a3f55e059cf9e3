// Times the refusal of input past each stated limit, under a small heap, beside an empty Node program.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { oversizedInputs } from '../../test/support/oversized.js';
import { median } from '../support/median.js';

const ROUNDS = 3;
const TARGET_MS = 2000;
const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const METER = `process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())))`;

// Each run is refused before its first step, so the model is never asked.
const server = createServer().unref();
await once(server.listen(0, '127.0.0.1'), 'listening');
const model = ['--model', 'compatible:none', '--base-url', `http://127.0.0.1:${server.address().port}/v1`];

function measure({ name, args, input, limit, files }) {
  const cwd = mkdtempSync(join(tmpdir(), 'errand-limits-'));
  try {
    for (const [path, content] of Object.entries({ ...files(), 'meter.cjs': METER })) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
    }
    const options = {
      cwd,
      input,
      timeout: 60_000,
      stdio: Array(4).fill('pipe'),
      env: { ...process.env, ERRAND_HOME: join(cwd, 'home') },
    };
    const rounds = Array.from({ length: ROUNDS }, () => {
      const began = performance.now();
      const ended = spawnSync(process.execPath, ['--max-old-space-size=256', '-r', './meter.cjs', ...args], options);
      const ms = performance.now() - began;
      const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(String(ended.output[3]) || '{}');
      const isRefused = !limit || (ended.status === 2 && ended.stderr.includes(limit));
      return { ms, cpu: (userCPUTime + systemCPUTime) / 1000, mb: maxRSS / 1024, isRefused };
    });
    const [ms, cpu, mb] = ['ms', 'cpu', 'mb'].map((key) => Math.round(median(rounds.map((round) => round[key]))));
    const verdict = rounds.every(({ isRefused }) => isRefused) && ms <= TARGET_MS ? 'pass' : 'miss';
    console.log(
      `${name.padEnd(12)} ${limit.padEnd(21)} ${ms} ms, ${cpu} ms of processor, ${mb} MB at most: ${verdict}`,
    );
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

measure({ name: 'node -e 0', args: ['-e', '0'], limit: '', files: () => ({}) });
for (const one of oversizedInputs(model)) measure({ ...one, args: [CLI, ...one.args] });
