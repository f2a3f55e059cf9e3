import { join } from 'node:path';
import { z } from 'zod';
import { MalformedRoleReply } from '../../agent/bind-role.ts';
import { userText } from '../../agent/step-request.ts';
import { type Message, message } from '../../core/message.ts';
import { stringifyJson } from '../../core/numeral.ts';
import { describeCell, succeeded } from '../../sandbox/describe-cell.ts';
import { type HostFunction, Sandbox } from '../../sandbox/sandbox.ts';
import { unfenced } from '../../sandbox/unfenced.ts';
import type { RunExtensionHost } from '../common/extension-host.ts';
import { grantedHosts } from '../common/settings.ts';
import { hostFunction } from './host-function.ts';
import { httpFunction } from './http-function.ts';
import { RunFiles } from './run-files.ts';

/** The share of the window that earlier cells may fill, at about three characters a token. */
const CHARACTERS_A_WINDOW_TOKEN = 1.5;

const scripterRole = { name: 'scripter', reply: z.object({ code: z.string().min(1) }) };

interface Report {
  success: boolean;
  message: string;
}

interface PastCell {
  code: string;
  results: Message[];
  size: number;
}

/** The latest cells that fit; always the last. */
function recent(cells: PastCell[], room: number): PastCell[] {
  let left = room;
  const tooOld = cells.findLastIndex(({ size }) => {
    left -= size;
    return left < 0;
  });
  return cells.slice(Math.min(cells.length - 1, tooOld + 1));
}

/** One cell, with the functions that it may call. `done` waits until the model has seen what its requests did. */
async function runCell(host: RunExtensionHost, sandbox: Sandbox, files: RunFiles, code: string, signal: AbortSignal) {
  const { operator } = host.run;
  const requests: Message[] = [];
  const notes: Message[] = [];
  let report: Report | undefined;
  const ending = (name: string, success: boolean): HostFunction =>
    hostFunction(name, z.object({ message: z.unknown() }), host.prompts, ({ message: given = '' }) => {
      const text = typeof given === 'string' ? given : stringifyJson(given);
      if (success && requests.length > 0)
        notes.push(message('effects/not-run', { calls: [name], reason: 'unseen', limit: 0 }));
      else report = { success, message: operator.redact(text) };
      return { halt: true };
    });
  const functions = [httpFunction(host, requests, signal), ending('done', true), ending('fail', false)];
  const result = await sandbox.run({ code, functions, files: files.unsent() }, signal);
  if (result.lost) files.forget();
  const { saved, refused } = files.save(result.files);
  if (saved.length + refused.length > 0) notes.unshift(message('effects/python/files', { saved, refused }));
  const said = describeCell(code, result, operator.redact);
  return {
    // A success that left a file unsaved is not one yet.
    report: report?.success && refused.length > 0 ? undefined : report,
    ok: succeeded(result),
    results: [message('effects/python/requests', { requests }), said, ...notes],
  };
}

/** Writes and runs Python, a cell at a time, until the goal is reached or given up. */
export async function runScript(
  host: RunExtensionHost,
  goal: string,
  known: Message[],
  signal: AbortSignal,
): Promise<Report> {
  const { settings, prompts, run } = host;
  const { operator, emit, task, modelFor, now } = run;
  const room = (await modelFor(scripterRole.name)).contextWindow * CHARACTERS_A_WINDOW_TOKEN;
  const files = new RunFiles(join(run.folder, 'files'), operator);
  const sandbox = new Sandbox({ cache: host.places.cache, seconds: settings.pythonTime });
  const cells: PastCell[] = [];
  const question = { task: userText(task), goal: userText(goal), known, hosts: grantedHosts(settings) };
  const gaveUp = (fault: string): Report => ({
    success: false,
    message: prompts.render(
      message('errors/python/gave-up', { fault, steps: cells.length, last: cells.at(-1)?.results ?? [] }),
    ),
  });
  try {
    while (cells.length < settings.scripterSteps) {
      const shown = recent(cells, room).map(({ code, results }) => ({ code, results }));
      const state = {
        // The executor is given the user's messages at its next step, which may come too late for a script.
        steering: [...run.history.steering, ...operator.redact(run.inbox).map(userText)],
        cells: shown,
        left_out: cells.length - shown.length,
        steps_left: settings.scripterSteps - cells.length,
        files: files.names(),
        today: now().toLocaleDateString('sv'),
      };
      const code = unfenced((await run.role(scripterRole)({ ...question, ...state }, signal)).code);
      const { report, ok, results } = await runCell(host, sandbox, files, code, signal);
      const text = results
        .map((said) => prompts.render(said))
        .join('\n')
        .trim();
      const cell = { code: userText(operator.redact(code)), results, size: code.length + text.length };
      emit({ type: 'computed', role: scripterRole.name, code: cell.code, ok, text });
      run.evidence.scripts.push({ code: cell.code, text });
      if (report) return report;
      cells.push(cell);
    }
    return gaveUp('steps');
  } catch (error) {
    if (error instanceof MalformedRoleReply) return gaveUp('malformed');
    throw error;
  } finally {
    await sandbox.close();
  }
}
