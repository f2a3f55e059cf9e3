import { z } from 'zod';
import { MAX_ITEMS, MAX_STRING, reachesBound } from '../../agent/data-form.ts';
import { done } from '../../agent/ending-actions.ts';
import { dataArgument, defineAction } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import { escapeTags, message } from '../../core/message.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { type Fault, fitData } from './fit-data.ts';
import { loadSchema } from './load-schema.ts';
import { answerSettings } from './settings.ts';

const MAX_REPAIRS = 2;

function explain({ path, problem, written, meanings }: Fault): string {
  const doubt = meanings?.[1] ? `could mean ${meanings.join(' or ')}` : 'has more digits than a number can hold';
  return `${path || 'answer'}: ${meanings ? `"${written}" ${doubt}` : problem}`;
}

/** Holds `done` to the user's schema. A field that was not found is reported, and nothing stands in for it. */
export const structuredAnswer: ExtensionDefinition<typeof answerSettings> = {
  group: 'Data',
  settings: answerSettings,
  async check({ schema }, customParts) {
    if (schema && !customParts.schema) loadSchema(schema, 'schema');
  },
  create({ settings, customParts, run }) {
    const source = customParts.schema ?? settings.schema;
    if (!run || !source) return undefined;
    const schema = loadSchema(source, 'schema');
    let repairs = 0;
    const typedDone = defineAction({
      ...done,
      args: z.object({ answer: dataArgument(schema.json) }),
      async run(args) {
        const { value, missing, faults, parsed } = await fitData(run.operator.redact(args.answer), schema);
        const answer = JSON.stringify(value);
        const isAtBound = !run.scripted && reachesBound(value, schema.json, schema.json);
        if (isAtBound && (await run.modelFor('agent')).constrained) {
          const limits = `An embedded model writes at most ${MAX_ITEMS} items a list and ${MAX_STRING} characters a text`;
          return {
            ending: { status: 'failed', answer: `${limits}, so this may be cut. Collect rows with --out: ${answer}` },
          };
        }
        if (faults.length === 0) {
          const ending = { answer, ...parsed, ...(missing.length > 0 && { missing }) };
          return { ending: { status: parsed ? 'done' : 'failed', ...ending } };
        }
        if (++repairs <= MAX_REPAIRS) throw new ActionError(message('errors/data/misfit', { faults }));
        const reasons = faults.map(explain).join('; ');
        return { ending: { status: 'failed', answer: `The answer does not fit the schema (${reasons}): ${answer}` } };
      },
    });
    // A subgoal's `done` is a report to the planner, in plain text.
    const inSubgoal = () => run.plan.current !== undefined;
    return {
      get actions() {
        return inSubgoal() ? [] : [typedDone];
      },
      prompt: () => ({
        briefing: [
          message('data/schema', { schema: escapeTags(JSON.stringify(schema.json)), in_subgoal: inSubgoal() }),
        ],
      }),
    };
  },
};
