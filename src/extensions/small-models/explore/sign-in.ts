import { hasState } from '../../../core/screen.ts';
import { escapeRegExp } from '../../../util/text.ts';
import type { TaskReading } from '../guide/task-reading.ts';
import { formsOf, isText } from './forms.ts';
import { GiveUp } from './give-up.ts';
import { linksOf } from './links.ts';
import { titleOf } from './page.ts';
import { requireAccepted } from './send.ts';
import type { Toolkit } from './toolkit.ts';

export interface Credentials {
  user: string;
  /** A password, or the name of a secret. */
  password: string | undefined;
}

const VALUE = String.raw`(?:["“']([^"”']+)["”']|(\S+?))(?=[.,;)]*(?:\s|$))`;

const anyOf = (entries: string[]): string =>
  entries.map((entry) => escapeRegExp(entry).replaceAll('_', '[ -]')).join('|');

/** Takes a sign-in out of a task, so that the password reaches no prompt. */
export function splitSignIn(task: string, { lists }: TaskReading): { credentials?: Credentials; rest: string } {
  const user = String.raw`\b(?:${anyOf(lists.signing_in)})\b[^.]*?\b(?:as|with|using)\s+(?:(?:the|user|username|name|account)\s+)*${VALUE}`;
  const password = String.raw`(?:[\s,(]+(?:(?:and|with|using|the|my|his|her|their|secret)\s+)*(?:${anyOf(lists.password)})(?: is|:)?\s+${VALUE}|\s+/\s+${VALUE})?`;
  const found = new RegExp(`${user}${password}[\\s.,;)]*(?:(?:and|then)\\s+)*`, 'i').exec(task);
  if (!found || lists.signing_in.length === 0) return { rest: task };
  const [whole, quoted, bare, ...secrets] = found;
  const rest = (task.slice(0, found.index) + task.slice(found.index + whole.length)).replace(/^\W*(please)?\W*$/i, '');
  return { credentials: { user: quoted ?? bare ?? '', password: secrets.find(Boolean) }, rest };
}

/** Fills in the site's sign-in form, which is on this page or behind a link of it. */
export async function signIn({ user, password }: Credentials, secrets: string[], kit: Toolkit): Promise<void> {
  const { driver, task } = kit;
  await driver.beginStep();
  let survey = await driver.survey();
  const formOf = () =>
    formsOf(survey, kit).find(({ fields }) => fields.filter((field) => hasState(field, 'password')).length === 1);
  const link = linksOf(survey).find(({ name }) => task.hasKind(name, 'signing_in'));
  if (!formOf() && link) survey = await driver.goTo(link.href);
  const form = formOf();
  const secretField = form?.fields.find((field) => hasState(field, 'password'));
  const nameField = form?.fields.slice(0, secretField && form.fields.indexOf(secretField)).findLast(isText);
  if (!form || !secretField || !nameField) throw new GiveUp(`Could not find a form to sign in on ${titleOf(survey)}.`);
  const [only, other] = secrets;
  const secret =
    secrets.find((name) => name === password || task.mentionOf(name, false) >= 0) ??
    (password || other ? undefined : only);
  if (!secret && !password) throw new GiveUp(`The task gives no password for ${user}. Name a secret that holds it.`);

  await driver.use('type', nameField, user);
  await driver.use(secret ? 'type_secret' : 'type', secretField, secret ?? password ?? '');
  const button =
    form.buttons.find(({ name }) => task.hasKind(name, 'signing_in')) ?? form.buttons.find(({ submits }) => submits);
  await (button ? driver.use('click', button) : driver.must('press', ['Enter']));
  const before = survey;
  survey = await driver.survey();
  if (!formOf()) return void driver.takeSent();
  requireAccepted(driver.takeSent(), before, survey);
  throw new GiveUp(`Signing in as ${user} did not work: ${titleOf(survey)} still asks for a password.`);
}
