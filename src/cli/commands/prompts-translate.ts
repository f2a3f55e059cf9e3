import { resolve } from 'node:path';
import type { Command } from 'commander';
import pLimit from 'p-limit';
import { MalformedRoleReply } from '../../agent/bind-role.ts';
import { RunOver } from '../../agent/run-over.ts';
import { ErrandError } from '../../core/errors.ts';
import { isEmbedded } from '../../models/model-spec.ts';
import { draftTranslation, translateRole } from '../../prompts/translation/draft.ts';
import { listOriginals, type Original, type Translation } from '../../prompts/translation/translation.ts';
import { findTranslation, isEnglish } from '../../runtime/find-translation.ts';
import { openPrompts } from '../../runtime/open-prompts.ts';
import { rolesOutsideRuns } from '../../runtime/roles-outside-runs.ts';
import { plural } from '../../util/text.ts';
import { type Context, withContext } from '../context.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';

const AT_ONCE = 4;

interface Flags {
  to?: string;
  only?: string[];
  dryRun?: boolean;
  accept?: boolean;
}

/** How much of a language there is, in a sentence. */
export function coverageOf(translation: Translation, originals = listOriginals()): { text: string; isWhole: boolean } {
  const states = originals.map((original) => translation.standingOf(original).state);
  const [current, missing, outdated] = ['current', 'missing', 'outdated'].map(
    (one) => states.filter((state) => state === one).length,
  );
  const isWhole = current === states.length;
  const rest = isWhole ? '' : `; ${missing} are missing${outdated ? ` and ${outdated} out of date` : ''}`;
  return {
    text: `${translation.language}: ${current} of ${plural(states.length, 'prompt')} are translated${rest}.`,
    isWhole,
  };
}

/** Each file is saved as it is done, so the same command goes on after an interruption. */
async function draftAll(translation: Translation, originals: Original[], context: Context): Promise<void> {
  const { resources, terminal, signal } = context;
  // The language of answers has no say in that of a translation.
  const setup = { ...context.setup, settings: { ...context.setup.settings, language: undefined } };
  const translator = rolesOutsideRuns(resources, setup, await openPrompts(resources, setup))(translateRole);
  const isLocal = isEmbedded(setup.settings.modelFor.translate ?? setup.settings.model);
  const faults: unknown[] = [];
  let done = 0;
  await pLimit(isLocal ? 1 : AT_ONCE).map(originals, async (original) => {
    if (faults.length > 0 || signal.aborted) return;
    try {
      const draft = await draftTranslation(original, translation.language, translator);
      if ('text' in draft) translation.add(original, draft.text);
      else terminal.notice(`Left out ${original.key}: ${draft.fault}.`);
    } catch (error) {
      if (error instanceof MalformedRoleReply)
        terminal.notice(`Left out ${original.key}: the model gave no usable reply.`);
      else faults.push(error instanceof RunOver ? new ErrandError('model', error.message) : error);
    }
    terminal.progress('Translating', ++done, originals.length);
  });
  if (faults.length === 0 && !signal.aborted) return;
  terminal.notice(`${coverageOf(translation).text} The same command goes on from here.`);
  signal.throwIfAborted();
  throw faults[0];
}

async function translate(language: string, { to, only, dryRun, accept = false }: Flags, context: Context) {
  const { setup, terminal } = context;
  if (isEnglish(language)) throw new ErrandError('input', 'The prompts are in English already.');
  const { profile, translation } = findTranslation(language, setup.environment.places, to && resolve(to));
  const stray = only?.find((start) => !listOriginals().some(({ key }) => key.startsWith(start)));
  if (stray) throw new ErrandError('input', `No prompt to translate starts with "${stray}". --dry-run lists them.`);
  const originals = listOriginals().filter(({ key }) => only?.some((start) => key.startsWith(start)) ?? true);
  const wanting = () => originals.filter((original) => translation.standingOf(original).state !== 'current');
  if (dryRun) {
    for (const original of wanting()) {
      const standing = translation.standingOf(original);
      print(`${original.key}: ${standing.state === 'outdated' ? standing.reason : 'missing'}`);
    }
    return terminal.notice(coverageOf(translation).text);
  }
  if (!to && wanting().length === 0 && !originals.some((one) => translation.ownFile(one)))
    return print(coverageOf(translation).text);
  translation.begin();
  translation.accept(originals, accept);
  for (const original of wanting()) {
    const [path, standing] = [translation.ownFile(original), translation.standingOf(original)];
    if (path && standing.state === 'outdated') {
      terminal.notice(`Kept ${path}, but ${standing.reason}. Remove it for a new draft, or mend it and give --accept.`);
    }
  }
  const open = wanting().filter((original) => !translation.ownFile(original));
  if (open.length > 0) await draftAll(translation, open, context);
  print(coverageOf(translation).text);
  terminal.notice(`The drafts are in ${translation.folder}. Read them, and use them with --profile ${profile}.`);
  if (wanting().length > 0) process.exitCode = EXIT.failed;
}

export function define(command: Command): void {
  command
    .argument('<language>', 'its name or code, such as French or pt-BR')
    .option('--to <DIR>', "the profile's folder (default: one named after the language in ./.errand/profiles)")
    .option('--only <PREFIX>', 'only the prompts whose names start so', (one, all: string[] = []) => [...all, one])
    .option('--dry-run', 'list what is missing or out of date, and ask no model')
    .option('--accept', 'take the files that you have mended as up to date');
  addSettingFlags(command, 'Model', 'modelFor', 'maxTokens', 'maxCost', 'prompts').action(
    (language: string, flags: Flags) => withContext(command, (context) => translate(language, flags, context)),
  );
}
