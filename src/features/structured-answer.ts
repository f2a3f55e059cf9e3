import { z } from 'zod';
import { done } from '../agent/ending-actions.ts';
import { dataArgument, defineAction } from '../core/action.ts';
import { ActionError } from '../core/errors.ts';
import { inert, message } from '../core/message.ts';
import { fitData } from './data/fit-data.ts';
import { loadSchema } from './data/load-schema.ts';
import type { FeatureDefinition } from './feature-host.ts';

const MAX_REPAIRS = 2;

/** Holds `done` to the user's schema. A field that was not found is reported, and nothing stands in for it. */
export const structuredAnswer: FeatureDefinition = {
  create({ settings, extensions, run }) {
    const source = extensions.schema ?? settings.schema;
    if (!run || !source) return undefined;
    const schema = loadSchema(source, 'schema');
    let repairs = 0;
    const typedDone = defineAction({
      ...done,
      args: z.object({ answer: dataArgument(schema.json) }),
      async run(args) {
        const { value, missing, faults, parsed } = await fitData(run.context().operator.redact(args.answer), schema);
        const answer = JSON.stringify(value);
        if (faults.length === 0) {
          const ending = { answer, ...parsed, ...(missing.length > 0 && { missing }) };
          return { ending: { status: parsed ? 'done' : 'failed', ...ending } };
        }
        if (++repairs <= MAX_REPAIRS) throw new ActionError(message('errors/data/misfit', { faults }));
        const reasons = faults.map(({ path, problem }) => `${path || 'answer'}: ${problem}`).join('; ');
        return { ending: { status: 'failed', answer: `The answer does not fit the schema (${reasons}): ${answer}` } };
      },
    });
    // A subgoal's `done` is a report to the planner, in plain text.
    const inSubgoal = () => run.context().plan.current !== undefined;
    return {
      get actions() {
        return inSubgoal() ? [] : [typedDone];
      },
      briefing: () => [message('data/schema', { schema: inert(JSON.stringify(schema.json)), in_subgoal: inSubgoal() })],
    };
  },
};
