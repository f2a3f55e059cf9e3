// Who attempts a task: the agent, the task's reference calls, or nobody. Each gives Errand's --json result.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// Errand's own limit counts from its first step, so loading a model comes on top.
const GRACE_SECONDS = 120;

async function errand(command, url, { bin, timeLimit, flags }) {
  // The apps' footers link to their makers' sites.
  const confined = ['--url', url, '--allow-host', new URL(url).host, '--max-time', String(timeLimit)];
  const child = spawn(process.execPath, [bin, ...command, ...confined, '--json', ...flags], {
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: (timeLimit + GRACE_SECONDS) * 1000,
    killSignal: 'SIGKILL',
  });
  const interrupt = () => child.kill();
  process.on('exit', interrupt);
  const printed = { stdout: '', stderr: '' };
  for (const name of Object.keys(printed))
    child[name].setEncoding('utf8').on('data', (text) => (printed[name] += text));
  const [code, signal] = await once(child, 'close');
  process.off('exit', interrupt);

  // A bad flag or set-up is no result: it would fail every task alike.
  if (code === 2) throw new Error(`Errand refused to run:\n${printed.stderr}${printed.stdout}`);
  try {
    return JSON.parse(printed.stdout);
  } catch {
    const answer = `No result (${signal ?? code}): ${printed.stderr.slice(-300)}`;
    return { status: 'stopped', cause: child.killed ? 'killed' : 'crashed', answer };
  }
}

export const players = {
  agent: (task, url, options) =>
    errand(['run', task.task, '--max-steps', String(task.maxSteps ?? 20), '--memory', 'none'], url, options),

  async reference(task, url, options) {
    const folder = mkdtempSync(join(tmpdir(), 'errand-reference-'));
    const script = join(folder, `${task.id}.py`);
    writeFileSync(script, task.reference.trim().replace(/^ +/gm, ''));
    try {
      return await errand(['replay', script, '--memory', 'none', '--script-wait', '45'], url, options);
    } finally {
      rmSync(folder, { recursive: true });
    }
  },

  // Opens the start page and claims success, which no check may believe.
  async noop(_task, url) {
    await (await fetch(url, { redirect: 'manual', headers: { connection: 'close' } })).text();
    return { status: 'done', answer: 'Done.', steps: 0 };
  },
};
