import { basename } from 'node:path';
import type { Extension } from '../../../agent/extension.ts';
import { defineAction } from '../../../core/action.ts';
import { message } from '../../../core/message.ts';
import { shorten } from '../../../util/text.ts';
import type { RunExtensionHost } from '../../common/extension-host.ts';
import { FIND_INSTRUMENTS } from '../declarations.ts';
import { runToolHost } from '../run-tool-host.ts';
import type { ToolSettings } from '../settings.ts';
import { admitted } from '../tool-host.ts';
import { instrumentsIn, isBuiltIn, readInstrument, runInstrument } from './instrument-calls.ts';
import type { Instrument } from './read-instrument.ts';
import { relevantTo } from './relevant-instruments.ts';

/** Longer instructions stay out of the prompt until the agent reads them. */
const MAX_INSTRUCTIONS = 1200;
const MAX_LISTED = 20;
/** A task's subject is named at its start; the rest of a long one is data. */
const MAX_WEIGHED = 2000;

const hasMoreToRead = ({ instructions, documents }: Instrument): boolean =>
  instructions.length > MAX_INSTRUCTIONS || documents.length > 0;

const viewOf = ({ name, description, instructions, main, scripts, documents }: Instrument) => ({
  name,
  description: shorten(description, 400),
  instructions: instructions.length > MAX_INSTRUCTIONS ? undefined : instructions,
  scripts: main && scripts.length === 1 ? [] : scripts.slice(0, MAX_LISTED),
  documents: documents.slice(0, MAX_LISTED),
});

/** An instrument enters the prompt, with the calls that it needs, once the work mentions its subject. */
export function instrumentsHooks(runHost: RunExtensionHost<ToolSettings>, own: string[]): Extension {
  const { run, operator, settings } = runHost;
  const host = runToolHost(runHost);
  const all = instrumentsIn(own, settings.builtInInstruments, host);
  const downloads = () => operator.downloads();
  // It only grows, so that the prompt's start changes as seldom as it can.
  const shown = new Set<Instrument>();
  const weighed = new Set<string>();

  function relevant(): Instrument[] {
    const { task, history, plan } = run;
    const goals = plan.subgoals.map(({ goal }) => goal);
    for (const text of [task, ...history.steering, ...goals, ...downloads().map((path) => basename(path))]) {
      for (const instrument of weighed.has(text) ? [] : relevantTo(text.slice(0, MAX_WEIGHED), all))
        shown.add(instrument);
      weighed.add(text);
    }
    return [...shown];
  }

  const runs = runInstrument(host, all, () => [...settings.allowPath, ...downloads()]);
  const reads = readInstrument(host, all);
  const finds = defineAction({
    ...FIND_INSTRUMENTS,
    effect: 'read',
    async run({ query }) {
      const found = relevantTo(query, all);
      for (const instrument of found) shown.add(instrument);
      const namesOf = (some: Instrument[]) => some.map(({ name }) => name);
      const others = namesOf(all.filter((one) => !shown.has(one))).slice(0, 5 * MAX_LISTED);
      return { says: [message('effects/tools/instruments-found', { found: namesOf(found), others })] };
    },
  });

  return {
    get actions() {
      const some = relevant();
      const hasHidden = all.some((one) => !shown.has(one) && !isBuiltIn(one));
      return [
        ...(some.some(({ scripts }) => scripts.length > 0) || hasHidden ? [runs] : []),
        ...(some.some(hasMoreToRead) ? [reads] : []),
        ...(hasHidden ? [finds] : []),
      ];
    },
    prompt() {
      const instruments = relevant().map(viewOf);
      return {
        briefing: instruments.length > 0 ? [admitted(host, message('tools/instruments', { instruments }))] : [],
      };
    },
  };
}
