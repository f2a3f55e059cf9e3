import { mayReferToFiles } from '../../prompts/check/references.ts';
import { printDiff } from '../../prompts/print-diff.ts';
import { isCard, type Prompts } from '../../prompts/prompts.ts';
import { writeOut } from '../../prompts/write-out.ts';
import { publicSettings } from '../../runtime/stored-settings.ts';
import type { ReadyVariant } from '../ready-variant.ts';

interface Change {
  name: string;
  diff: string;
}

type Compared = Pick<ReadyVariant, 'setup' | 'prompts'>;

const SETTINGS_LEFT_OUT = ['prompts', 'profile'];

/** A prompt's text, with that of the lower layers that it may build on. */
function textOf({ catalogue }: Prompts, name: string): string {
  const [winner] = catalogue.versions(name);
  const whole = winner && !isCard(name) ? writeOut(catalogue, winner) : undefined;
  if (whole !== undefined) return whole.trimEnd();
  const versions = catalogue.versions(name).map(({ source }) => source.text);
  const last = versions.findIndex((text) => !mayReferToFiles(text) || !text.includes(name));
  return versions
    .slice(0, last < 0 ? undefined : last + 1)
    .reverse()
    .map((text) => text.trimEnd())
    .join('\n');
}

const settingsOf = (shown: Record<string, unknown>): string =>
  Object.entries(shown)
    .filter(([key]) => !SETTINGS_LEFT_OUT.includes(key))
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
    .join('\n');

/** How one variant's settings and prompt files differ from another's. */
export function promptChanges(from: Compared, to: Compared): Change[] {
  const names = new Set([from, to].flatMap(({ prompts }) => prompts.catalogue.names()));
  const [before = '', after = ''] = [from, to].map(({ setup }) => settingsOf(publicSettings(setup.settings)));
  const settings = printDiff(before, after).split('\n');
  return [
    { name: 'settings', diff: settings.filter((line) => /^[-+]/.test(line)).join('\n') },
    ...[...names]
      .sort()
      .map((name) => ({ name, diff: printDiff(textOf(from.prompts, name), textOf(to.prompts, name)) })),
  ].filter(({ diff }) => diff !== '');
}
