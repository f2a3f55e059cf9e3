import { z } from 'zod';
import type { Message } from '../../core/message.ts';
import { matchOf } from '../../prompts/editing-aids.ts';
import { printDiff } from '../../prompts/print-diff.ts';
import type { Chat } from '../../prompts/split-chat.ts';
import { keptRequest } from '../../runs/requests.ts';
import { findPromptFaults } from '../../runtime/prompt-faults.ts';
import { samplePrompt } from '../../runtime/sample-prompt.ts';
import { onePrompt, openDraft } from '../prompt-scope.ts';
import { hiddenProfileFaults } from '../prompt-starters.ts';
import { exchangesOf } from '../recorded.ts';
import { locationAt, withCards, withRules } from '../recorded-request.ts';
import { Refusal } from '../refusal.ts';
import { route } from '../route.ts';
import { modelReply, runId, stepNumber } from '../schemas.ts';
import type { Services } from '../services.ts';
import { showChat, shownChat } from '../show-chat.ts';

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
  return { ...exchange, ...kept, location: locationAt(services, run, exchange.asked) };
}

type Draft = ReturnType<typeof openDraft>;

/** A recorded request as the same step would make it now: cards and rules are chosen again. */
const madeAgain = ({ prompts, setup }: Draft, { request, location }: ReturnType<typeof recordedRequest>): Message =>
  withRules(withCards(request, prompts, location), prompts, setup);

/** A first step's request or a role's. For a card, the step is in a place where the card applies. */
async function sampleFor({ resources }: Services, { prompts, setup, override: { name } }: Draft): Promise<Message> {
  const [pattern] = matchOf(prompts, name) ?? [];
  if (!pattern) return samplePrompt(resources, setup, prompts, name.startsWith('roles/') ? name : 'request');
  const url = URL.parse(`http://${pattern.replace(/^https?:\/\/|^\*\./g, '')}`)?.href;
  const there = { ...setup, settings: { ...setup.settings, url } };
  return withCards(await samplePrompt(resources, there, prompts, 'request'), prompts, url ?? pattern);
}

/** As in a run, a secret in a prompt file or a rule is replaced by its name. */
async function chatOf({ prompts, setup }: Draft, request: Message): Promise<Chat> {
  const redact = await setup.openRedactor();
  const { messages, sources } = prompts.renderChat(request);
  return { sources, messages: messages.map((one) => ({ ...one, content: redact(one.content) })) };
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
    async handle(input, services) {
      const opened = openDraft(services, input);
      const faults = await findPromptFaults(opened.prompts, opened.setup, { scope: 'overrides' });
      return [...faults, ...hiddenProfileFaults(opened)];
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
      const opened = openDraft(services, input);
      const recorded = input.run ? recordedRequest(services, input.run, input) : undefined;
      const chat = await chatOf(opened, recorded ? madeAgain(opened, recorded) : await sampleFor(services, opened));
      return {
        chat: showChat(chat, opened.prompts),
        diff: recorded && printDiff(textOf(recorded.asked), textOf(chat)),
      };
    },
  }),
  'POST /prompt/ask': route({
    summary: "Put a recorded request to the run's model again, with this text. Its reply is not carried out",
    input: onStep.extend({ run: runId }),
    reply: z.object({ model: z.string(), before: modelReply.optional(), after: modelReply }),
    async handle(input, services, context) {
      const opened = openDraft(services, input);
      const recorded = recordedRequest(services, input.run, input);
      const { constraint, asked, replied } = recorded;
      const { messages } = await chatOf(opened, madeAgain(opened, recorded));
      const model = await services.resources.modelFor(opened.setup, asked.role);
      const signal = AbortSignal.any([context.req.raw.signal, services.resources.closed]);
      const began = performance.now();
      const { text, usage } = await model.generate({ messages, constraint, signal });
      const after = { text, usage, ms: performance.now() - began };
      return { model: model.name, before: replied && modelReply.parse(replied), after };
    },
  }),
};
