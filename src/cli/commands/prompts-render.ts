import type { Command } from 'commander';
import { ErrandError } from '../../core/errors.ts';
import type { Message } from '../../core/message.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import { readVariables } from '../../prompts/read-variables.ts';
import { layeredFile, renderFile, renderMessage } from '../../prompts/render-file.ts';
import { readJournal } from '../../runs/journal.ts';
import { findRun } from '../../runs/list-runs.ts';
import { keptRequest } from '../../runs/requests.ts';
import { uncheckedPrompts } from '../../runtime/open-prompts.ts';
import { partOf, samplePrompt, typedSample } from '../../runtime/sample-prompt.ts';
import { countUpTo } from '../arguments.ts';
import { type Context, withContext } from '../context.ts';
import { printable } from '../printable.ts';
import { addSettingFlags } from '../setting-flags.ts';

interface Flags {
  vars?: string;
  task?: string;
  run?: string;
  step?: number;
}

function recorded(home: string, prompts: Prompts, name: string, written: string, step?: number): Message {
  const run = findRun(home, written);
  for (const event of readJournal(home, run)) {
    if (event.type !== 'asked' || (step && event.step !== step)) continue;
    const kept = keptRequest(home, run, event.role, event.messages);
    const found = kept && partOf(prompts, name, [kept.request]);
    if (found) return found;
  }
  throw new ErrandError('input', `${step ? `Step ${step} of run` : 'Run'} ${run} kept no request that used "${name}".`);
}

async function textOf(file: string, { vars, task, run, step }: Flags, { resources, setup }: Context): Promise<string> {
  if (step && !run) throw new ErrandError('input', '--step needs --run, such as --run last.');
  const prompts = uncheckedPrompts(setup);
  const name = layeredFile(prompts, file)?.name;
  if (vars !== undefined) {
    const given = readVariables(vars);
    return renderFile(prompts, file, { ...(name && (await typedSample(setup, prompts, name, task)).vars), ...given });
  }
  const wanted = name ?? 'request';
  const sample = run
    ? recorded(setup.environment.places.home, prompts, wanted, run, step)
    : await samplePrompt(resources, setup, prompts, wanted, task);
  return sample.prompt === wanted ? renderFile(prompts, file, sample.vars) : renderMessage(prompts, sample);
}

export function define(command: Command): void {
  command
    .argument('<file>', 'a template file, or the name of a prompt')
    .option('--vars <JSON_FILE>', 'its variables (default: those of a run with these flags, or else sample values)')
    .option('--task <TEXT>', 'the task to show it with')
    .addOption(
      command.createOption('--run <RUN>', 'take the variables from this run, or "last"').conflicts(['vars', 'task']),
    )
    .option('--step <N>', 'and from this step of it', countUpTo(1_000_000));
  addSettingFlags(command).action((file: string, flags: Flags) =>
    withContext(command, async (context) => {
      const text = await textOf(file, flags, context);
      process.stdout.write(process.stdout.isTTY ? `${printable(text)}\n` : text);
    }),
  );
}
