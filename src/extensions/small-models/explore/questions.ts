import { askModel } from '../../../agent/ask-model.ts';
import { userText } from '../../../agent/step-request.ts';
import { escapeTags, mapText, message } from '../../../core/message.ts';
import type { ReplyForm } from '../../../core/model.ts';
import { shorten } from '../../../util/text.ts';
import type { Toolkit } from './toolkit.ts';

const MAX_CHOICE = 160;
const MAX_TASK = 400;
/** What a reply says in place of a choice. */
const NONE = '-';

/** Puts a small question to the model, and holds the reply to `forms`. */
export async function ask(
  { run }: Pick<Toolkit, 'run'>,
  prompt: string,
  vars: Record<string, unknown>,
  forms: ReplyForm[],
) {
  const chat = run.prompts.renderChat(message(`explore/${prompt}`, vars));
  const { text, finish, confidence = 1 } = await askModel(run, 'agent', chat, { kind: 'forms', forms, weighed: true });
  return { text: finish === 'length' ? '' : text, confidence };
}

/** The choice that the model takes with at least this confidence, if it takes any. */
export async function choose<Choice>(
  kit: Toolkit,
  question: { prompt: 'choose-line' | 'choose-control'; page: string; wanted?: string; least: number },
  choices: Choice[],
  textOf: (choice: Choice) => string,
): Promise<Choice | undefined> {
  const texts = choices.map((choice) => escapeTags(shorten(textOf(choice).replace(/\s+/g, ' '), MAX_CHOICE)));
  const { prompt, least, ...about } = question;
  // In a neutral order, so that the model's choice is a second opinion.
  const listed = [...new Set(texts)].sort();
  const vars = {
    ...mapText(about, escapeTags),
    task: userText(shorten(kit.text, MAX_TASK)),
    choices: listed,
    none: NONE,
  };
  const { text, confidence } = await ask(
    kit,
    prompt,
    vars,
    [...listed, NONE].map((choice) => [choice]),
  );
  return confidence >= least ? choices[texts.indexOf(text)] : undefined;
}
