import type { Extension } from '../../agent/extension.ts';
import type { RunResult } from '../../core/events.ts';
import { readJournal } from '../../runs/journal.ts';
import { shorten } from '../../util/text.ts';
import type { RunExtensionHost } from '../common/extension-host.ts';
import { MOST_TO_CATCH_UP, openEmbeddings } from '../common/open-embeddings.ts';
import { learn } from './learn.ts';
import { MAX_FACT_CHARACTERS, Memory } from './memory.ts';
import { memoryActions } from './memory-actions.ts';
import { saveMemory, usableCalls } from './memory-calls.ts';
import { Recaller } from './recaller.ts';
import { Recollection } from './recollection.ts';
import { workedExample } from './worked-example.ts';

type Host = RunExtensionHost<{ learn: boolean; verify: boolean | undefined; guide: boolean }>;

export function memoryHooks(host: Host, path: string): Extension {
  const { run, settings, places } = host;
  const memory = new Memory(path);
  const recollection = new Recollection(memory, openEmbeddings(settings, host, { mostToEmbed: MOST_TO_CATCH_UP }));
  const recaller = new Recaller(recollection, run, settings);
  const actions = memoryActions(host, recollection);
  // Once offered, the calls stay: a list that came and went would cost the prompt's cache each time.
  let isFilled = memory.store?.isEmpty === false;

  /** What the agent saved may hold a password that it typed only later. */
  function hideLateSecrets(): void {
    const { operator } = run;
    for (const { id, text, data, expires } of memory.store?.where("owner = ? AND kind = 'fact'", run.id) ?? []) {
      const hidden = shorten(operator.redact(text), MAX_FACT_CHARACTERS);
      if (hidden === text) continue;
      memory.forget([id]);
      memory.save({ ...data, kind: 'fact', text: hidden, run: run.id, expires: expires ?? undefined });
    }
  }

  async function keepExperience(result: RunResult): Promise<void> {
    if (isFilled && !settings.freezeMemory) hideLateSecrets();
    const { plan, signal } = run;
    const mayBeChecked = result.status === 'done' && (settings.verify ?? plan.inUse);
    const mayLearn = settings.learn && !result.error && !signal.aborted && result.status !== 'needs_user';
    if (settings.freezeMemory || settings.scratchMemory || !(mayBeChecked || mayLearn)) return;
    const events = readJournal(places.home, run.id);
    const verdict = events.findLast((event) => event.type === 'judged' && event.role === 'evaluator');
    const example =
      mayBeChecked && verdict?.type === 'judged' && verdict.verdict === 'confirmed' && workedExample(events);
    if (example) memory.save(example);
    if (!mayLearn) return;
    const embeddings = openEmbeddings(settings, host, { download: true, signal });
    await learn(host, new Recollection(memory, embeddings), events, result);
    if (memory.store) await embeddings.index(memory.store, signal);
  }

  return {
    get actions() {
      const usable = usableCalls(isFilled, settings.freezeMemory).map(({ name }) => name);
      return actions.filter(({ name }) => usable.includes(name));
    },
    called({ ok, bound }) {
      isFilled ||= ok && bound?.action.name === saveMemory.name;
    },
    prompt: (screen) => ({ recall: () => (isFilled ? recaller.recall(screen) : []) }),
    ...(memory.has('lesson', 'example') && { research: (query: string) => recaller.research(query) }),
    finish: (result) => keepExperience(result).finally(() => memory.close()),
  };
}
