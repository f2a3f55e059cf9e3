import { askModel } from '../../agent/ask-model.ts';
import type { ModelAccess } from '../../agent/run-context.ts';
import { userText } from '../../agent/step-request.ts';
import { type Message, message } from '../../core/message.ts';
import type { ReplyForm } from '../../core/model.ts';
import { withoutReasoning } from '../../core/parse-reply.ts';
import { spacedWords } from '../../util/text.ts';
import { withValues } from '../script/script.ts';
import { areValues, looksDifferent } from './look-alike.ts';
import type { KeptScript } from './skill.ts';
import { formOf, outline, placeValues, readPlainly, readReply, restated, trimmed, type Values } from './task-shape.ts';

const MAX_OFFERED = 8;
const MAX_TASK = 1000;
const NONE = 'None';
/**
 * The looks that a pick must pass, each with the reply that passes it first. `leastSure` is for a model that can tell
 * how sure it is. A wrong job costs far more than a lost shortcut.
 */
const LOOKS = [
  { prompt: 'skills/compare', verdicts: ['same', 'different', 'more'], leastSure: 0.5 },
  { prompt: 'skills/mistake', verdicts: ['no', 'yes'], leastSure: 0.975 },
] as const;

export interface Match {
  skill: KeptScript;
  values: Values;
}

async function ask(access: ModelAccess, question: Message, forms: ReplyForm[], weighed = false) {
  const chat = access.prompts.renderChat(question);
  const { text, confidence = 1 } = await askModel(access, 'skill', chat, { kind: 'forms', forms, weighed });
  return { text: withoutReasoning(text).trim(), confidence };
}

/** A value must be the task's own, and of its parameter's type. */
function checked(skill: KeptScript, given: Values | undefined, task: string): Match[] {
  const placed = given && placeValues(task, given);
  if (!placed || !areValues(skill, placed.values, task) || looksDifferent(skill, placed.rest)) return [];
  try {
    withValues(skill.script, placed.values);
    return [{ skill, values: placed.values }];
  } catch {
    return [];
  }
}

/** Those that share most words with the task, in their usual order, so that a cache can hold the list. */
function likeliest(skills: KeptScript[], task: string): KeptScript[] {
  const said = spacedWords(task);
  const shared = (skill: KeptScript) =>
    spacedWords(outline(skill))
      .split(' ')
      .filter((word) => word.length > 3 && said.includes(word.slice(0, 5))).length;
  const best = [...skills].sort((a, b) => shared(b) - shared(a)).slice(0, MAX_OFFERED);
  return skills.filter((skill) => best.includes(skill));
}

/** The one skill that does all that the task asks and nothing else, if there is one. Two that fit are none. */
export async function matchSkill(skills: KeptScript[], task: string, access: ModelAccess): Promise<Match | undefined> {
  if (skills.length === 0 || task.length > MAX_TASK) return undefined;
  const plainly = skills.flatMap((skill) => checked(skill, readPlainly(skill, task), task));
  if (plainly.length > 0) return plainly.length === 1 ? plainly[0] : undefined;

  const offered = likeliest(skills, task);
  const words = userText(task.trim());
  const jobs = offered.map((skill) => userText(outline(skill)));
  const forms = [...offered.map((skill) => formOf(skill, task)), [NONE]];
  const reply = await ask(access, message('roles/skill', { task: words, jobs, none: NONE }), forms);
  const [match, rival] = skills.flatMap((skill) => {
    const values = readReply(skill, reply.text);
    return checked(skill, values && trimmed(skill, values, task), task);
  });
  if (!match || rival) return undefined;

  const job = userText(restated(match.skill, match.values));
  for (const { prompt, verdicts, leastSure } of LOOKS) {
    const choices = verdicts.map((word) => [word]);
    const { text, confidence } = await ask(access, message(prompt, { task: words, job }), choices, true);
    if (!new RegExp(`^\\W*${verdicts[0]}\\W*$`, 'i').test(text) || confidence < leastSure) return undefined;
  }
  return match;
}
