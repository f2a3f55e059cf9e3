import { diffWordsWithSpace } from 'diff';
import { z } from 'zod';
import { MalformedRoleReply, roleBinder } from '../../agent/bind-role.ts';
import type { Operator } from '../../agent/operator.ts';
import { userText } from '../../agent/step-request.ts';
import type { ActionContext, Effect } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import { controlById } from '../../core/find-control.ts';
import { type Message, message } from '../../core/message.ts';
import { hasState } from '../../core/screen.ts';
import { describeCell, succeeded } from '../../sandbox/describe-cell.ts';
import { Sandbox } from '../../sandbox/sandbox.ts';
import { unfenced } from '../../sandbox/unfenced.ts';
import { shorten } from '../../util/text.ts';
import type { ExtensionHost } from '../common/extension-host.ts';

const ATTEMPTS = 3;
const MAX_CHARACTERS = 1_000_000;
const CHANGES_SHOWN = 6;
const MAX_DIFFERENCES = 2000;

const editRole = { name: 'edit', reply: z.object({ code: z.string().min(1) }) };

const refusal = (fault: string, id: number) => new ActionError(message('errors/python/cannot-edit', { fault, id }));

async function textOf(operator: Operator, id: number, signal: AbortSignal): Promise<string> {
  const exact = await operator.exactText(id, signal);
  if (exact !== undefined) return exact;
  const field = controlById(await operator.lookUnredacted(signal), id);
  if (!field) throw refusal('not-a-field', id);
  // Writing back a text that the screen has shortened would lose the rest.
  if (field.value?.endsWith('…')) throw refusal('unreadable', id);
  return field.value ?? '';
}

/** Runs the model's code on `text`. The result is undefined if the code failed, or left something other than text. */
async function transform(sandbox: Sandbox, code: string, text: string, signal: AbortSignal) {
  const variables = { text };
  const cell = await sandbox.run({ code, variables: () => variables }, signal);
  let edited: unknown;
  const take = ([value]: unknown[]) => {
    edited = value;
    return { value: null };
  };
  if (succeeded(cell)) {
    await sandbox.run({ code: 'take(text)', functions: [{ name: 'take', signature: '', call: take }] }, signal);
  }
  return { cell, edited: typeof edited === 'string' && edited.length <= MAX_CHARACTERS ? edited : undefined };
}

async function rewrite(host: ExtensionHost, text: string, instruction: string, signal: AbortSignal): Promise<string> {
  const { operator, models } = host;
  const { emit, prompts, modelFor } = models;
  // A character may take a token, and the question and the reply need room too.
  const half = Math.floor(Math.min(40_000, (await modelFor(editRole.name)).contextWindow / 2) / 2);
  const left_out = Math.max(0, text.length - 2 * half);
  const [start, end] = left_out > 0 ? [text.slice(0, half), text.slice(-half)] : [text, ''];
  const question = {
    task: userText(host.run?.task ?? operator.redact(instruction)),
    instruction: operator.redact(instruction),
    start,
    left_out,
    end,
  };
  const sandbox = new Sandbox({ cache: host.places.cache, seconds: host.settings.pythonTime });
  const tries: { code: string; result: Message; fault: string }[] = [];
  try {
    while (tries.length < ATTEMPTS) {
      const code = unfenced((await roleBinder(models)(editRole)({ ...question, tries }, signal)).code);
      const { cell, edited } = await transform(sandbox, code, text, signal);
      const result = describeCell(code, cell, operator.redact);
      const [shown, ok] = [userText(operator.redact(code)), succeeded(cell)];
      emit({ type: 'computed', role: editRole.name, code: shown, ok, text: ok ? '' : prompts.render(result) });
      if (edited !== undefined && edited !== text) return edited;
      tries.push({ code: shown, result, fault: !ok ? 'failed' : edited === undefined ? 'not-text' : 'same' });
    }
  } catch (error) {
    if (!(error instanceof MalformedRoleReply)) throw error;
  } finally {
    await sandbox.close();
  }
  throw new ActionError(message('errors/python/edit-failed', { same: tries.at(-1)?.fault === 'same' }));
}

function describeEdit(before: string, after: string): Message {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_DIFFERENCES }) ?? [];
  const changes = parts.filter((part) => part.added || part.removed);
  return message('effects/python/edited', {
    before: before.length,
    after: after.length,
    changes: changes.slice(0, CHANGES_SHOWN).map(({ added, value }) => ({ added, text: shorten(value, 60) })),
    more: Math.max(0, changes.length - CHANGES_SHOWN),
  });
}

export async function editField(
  host: ExtensionHost,
  { id, instruction }: { id: number; instruction: string },
  context: ActionContext,
): Promise<Effect> {
  const { operator } = host;
  const { screen, signal } = context;
  const field = controlById(screen, id);
  if (!field?.editable || hasState(field, 'readonly') || hasState(field, 'disabled')) throw refusal('not-a-field', id);
  if (hasState(field, 'password')) throw refusal('secret', id);
  const text = await textOf(operator, id, signal);
  if (operator.redact(text) !== text || field.value?.includes('[secret:')) throw refusal('secret', id);
  if (text.length > MAX_CHARACTERS) throw refusal('too-long', id);
  const edited = await rewrite(host, text, instruction, signal);
  if ((await textOf(operator, id, signal)) !== text) throw refusal('changed', id);
  const effect = await operator.fill(id, edited, context, 'edit');
  return { ...effect, says: [describeEdit(text, edited), ...(effect.says ?? [])], changed: true };
}
