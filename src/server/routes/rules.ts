import { z } from 'zod';
import { openBehaviour } from '../../extensions/behaviour/extension.ts';
import { behaviourMergeRole } from '../../extensions/behaviour/merge-rule.ts';
import { printRules } from '../../extensions/behaviour/rules-in-force.ts';
import { printDiff } from '../../prompts/print-diff.ts';
import { openPrompts } from '../../runtime/open-prompts.ts';
import { rolesOutsideRuns } from '../../runtime/roles-outside-runs.ts';
import { route } from '../route.ts';
import { askedSettings } from '../schemas.ts';
import { type Services, setupFor } from '../services.ts';

const inStore = z.object({ memory: askedSettings.memory });

const rulesText = z.string().refine((text) => Buffer.byteLength(text) <= 100_000, 'over the limit of 100,000 bytes');

const proposal = z.object({ rule: z.string(), before: rulesText, after: rulesText, diff: z.string() });

const change = z.object({ id: z.string(), time: z.string(), rule: z.string(), diff: z.string() });

const inForce = z.object({
  file: z.string(),
  text: z.string(),
  own: z.boolean().describe('false while they are the default rules'),
  changes: z.array(change).describe('newest first'),
  undone: z.array(change).describe('those that were taken back, newest first'),
});

async function open(services: Services, { memory }: z.output<typeof inStore>) {
  const setup = setupFor(services, { memory });
  const prompts = await openPrompts(services.resources, setup);
  const owner = { places: setup.environment.places, settings: setup.settings, prompts };
  const rules = openBehaviour(owner);
  const changes = (wereUndone: boolean) =>
    rules
      .everyChange()
      .filter(({ undone = false }) => undone === wereUndone)
      .reverse()
      .map(({ id, time, rule, before, after }) => ({ id, time, rule, diff: printDiff(before, after) }));
  const describe = (): z.output<typeof inForce> => ({
    file: rules.path,
    text: printRules(owner),
    own: rules.saved() !== undefined,
    changes: changes(false),
    undone: changes(true),
  });
  return { setup, prompts, rules, describe };
}

export const RULE_ROUTES = {
  'GET /rules': route({
    summary: 'The behaviour rules in force, and the changes that can be taken back',
    input: inStore,
    reply: inForce,
    handle: async (input, services) => (await open(services, input)).describe(),
  }),
  'POST /rules/propose': route({
    summary: 'Have a model merge a rule in. Nothing is saved',
    input: inStore.extend({ rule: z.string(), asIs: z.boolean().optional().describe('add it without a model') }),
    reply: proposal,
    async handle(input, services, context) {
      const { setup, prompts, rules } = await open(services, input);
      const merge = input.asIs ? [] : rolesOutsideRuns(services.resources, setup, prompts)(behaviourMergeRole);
      return rules.propose(input.rule, merge, context.req.raw.signal);
    },
  }),
  'POST /rules/accept': route({
    summary: 'Save a proposal, unless the rules have changed since it was made',
    input: inStore.extend({ proposal }),
    reply: inForce,
    async handle(input, services) {
      const { rules, describe } = await open(services, input);
      rules.accept(input.proposal);
      return describe();
    },
  }),
  'POST /rules/undo': route({
    summary: 'Take back a rule that was added',
    input: inStore.extend({ change: z.string().optional().describe("the change's id; by default the last") }),
    reply: inForce,
    async handle(input, services) {
      const { rules, describe } = await open(services, input);
      await rules.undo(input.change);
      return describe();
    },
  }),
  'POST /rules/redo': route({
    summary: 'Add a rule again that was taken back',
    input: inStore.extend({ change: z.string() }),
    reply: inForce,
    async handle(input, services) {
      const { rules, describe } = await open(services, input);
      await rules.redo(input.change);
      return describe();
    },
  }),
};
