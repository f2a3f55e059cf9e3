import { z } from 'zod';
import { withRuleFiles } from '../../extensions/behaviour/rules-in-force.ts';
import { printDiff } from '../../prompts/print-diff.ts';
import type { Chat } from '../../prompts/split-chat.ts';
import { keptRequest } from '../../runs/requests.ts';
import { findPromptFaults } from '../../runtime/prompt-faults.ts';
import { samplePrompt } from '../../runtime/sample-prompt.ts';
import { openDraft } from '../prompt-scope.ts';
import { exchangesOf } from '../recorded.ts';
import { Refusal } from '../refusal.ts';
import { route } from '../route.ts';
import { modelReply, runId, stepNumber } from '../schemas.ts';
import type { Services } from '../services.ts';
import { showChat, shownChat } from '../show-chat.ts';
import { onePrompt } from './prompts.ts';

const draft = onePrompt.extend({ text: z.string().describe('stands for the override, and is not saved') });

const onStep = draft.extend({
  step: stepNumber.default(1),
  request: z.int().min(0).optional().describe("which of the step's requests, from 0; by default the agent's"),
});

function recordedRequest(services: Services, run: string, { step, request }: z.output<typeof onStep>) {
  const exchanges = exchangesOf(services, run, step);
  const exchange =
    exchanges[
      request ??
        Math.max(
          0,
          exchanges.findIndex(({ asked }) => asked.role === 'agent'),
        )
    ];
  if (!exchange) throw new Refusal(404, `Step ${step} made no such request to a model. Choose another step.`);
  const kept = keptRequest(services.home, run, exchange.asked.role, exchange.asked.messages);
  if (!kept) throw new Refusal(404, `The variables of step ${step} were not kept. Choose another run.`);
  return { ...exchange, ...kept };
}

const textOf = ({ messages }: Chat): string =>
  messages.map(({ role, content }) => `--- ${role}\n${content}`).join('\n');

export const DRAFT_ROUTES = {
  'POST /prompt/check': route({
    summary: 'The faults that "errand prompts check" would find in the overrides, were this text saved',
    input: draft,
    reply: z.array(
      z.object({
        file: z.string(),
        line: z.int(),
        column: z.int(),
        text: z.string(),
        severity: z.enum(['error', 'warning']),
      }),
    ),
    handle(input, services) {
      const { prompts, setup } = openDraft(services, input);
      return findPromptFaults(prompts, setup, { scope: 'overrides' });
    },
  }),
  'POST /prompt/preview': route({
    summary:
      'A recorded request, or without a run that of an empty first step or of the role, as it would be with this text',
    input: onStep,
    reply: z.object({
      chat: shownChat,
      diff: z.string().optional().describe('from what the run sent; empty if nothing differs'),
    }),
    async handle(input, services) {
      const { prompts, setup } = openDraft(services, input);
      const recorded = input.run ? recordedRequest(services, input.run, input) : undefined;
      const name = prompts.catalogue.lookUp(input.name)[0]?.name ?? '';
      const shown = name.startsWith('roles/') ? name : 'request';
      const chat = prompts.renderChat(
        recorded
          ? withRuleFiles(recorded.request, prompts)
          : await samplePrompt(services.resources, setup, prompts, shown),
      );
      return { chat: showChat(chat, prompts), diff: recorded && printDiff(textOf(recorded.asked), textOf(chat)) };
    },
  }),
  'POST /prompt/ask': route({
    summary: "Put a recorded request to the run's model again, with this text. Its reply is not carried out",
    input: onStep.extend({ run: runId }),
    reply: z.object({ model: z.string(), before: modelReply.optional(), after: modelReply }),
    async handle(input, services, context) {
      const { prompts, setup } = openDraft(services, input);
      const { request, constraint, asked, replied } = recordedRequest(services, input.run, input);
      const { messages } = prompts.renderChat(withRuleFiles(request, prompts));
      const model = await services.resources.modelFor(setup, asked.role);
      const signal = AbortSignal.any([context.req.raw.signal, services.resources.closed]);
      const began = performance.now();
      const { text, usage } = await model.generate({ messages, constraint, signal });
      const after = { text, usage, ms: performance.now() - began };
      return { model: model.name, before: replied && modelReply.parse(replied), after };
    },
  }),
};
