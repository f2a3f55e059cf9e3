import type { Sent } from '../../../core/request.ts';
import { hasState } from '../../../core/screen.ts';
import type { Survey, SurveyNode } from '../../../core/survey.ts';
import { shorten } from '../../../util/text.ts';
import { asksFor } from '../guide/accounts-for.ts';
import { GiveUp } from './give-up.ts';
import type { Toolkit } from './toolkit.ts';

/** Presses a control, first opening the menu that hides it, if one does. */
export async function press(control: SurveyNode, { driver }: Toolkit): Promise<void> {
  driver.requireAllowed(control.name);
  if (control.id !== undefined) return void (await driver.use('click', control));
  if (control.opener === undefined) return void (await driver.must('navigate', [control.href ?? '']));
  const known = new Set((await driver.survey()).nodes.map(({ id }) => id));
  await driver.use('click', { id: control.opener });
  const shown = (await driver.survey()).nodes.find(
    ({ id, name }) => !known.has(id) && id && name.startsWith(control.name),
  );
  if (!shown) throw new GiveUp(`The menu that holds "${control.name}" did not open.`);
  await driver.use('click', shown);
}

/** Says yes to a question that the page puts after a press, unless it asks about something else. Returns whether. */
export async function confirm(pressed: string, before: Survey, kit: Toolkit): Promise<boolean> {
  const { driver, task } = kit;
  const { front, nodes } = await driver.screen();
  if (front?.kind === 'confirm' || front?.kind === 'alert') {
    const agrees = front.kind === 'alert' || task.hasKind(pressed, 'deleting') || !task.hasKind(front.text, 'deleting');
    await driver.must('dialog', [agrees]);
    if (!agrees) throw new GiveUp(`The page asked "${shorten(front.text, 200)}", which the task does not account for.`);
    return true;
  }
  if (front?.kind === 'prompt')
    throw new GiveUp(`The page asks "${shorten(front.text, 200)}", which the task does not say.`);
  if (driver.hasSent && !front) return false;
  const after = await driver.survey();
  const known = new Set(before.nodes.map(({ id }) => id));
  const fresh = after.nodes.filter(
    ({ id }) => id && !known.has(id) && (!front || nodes.some((node) => node.id === id)),
  );
  // Once something has left, a button of the same name would send it again.
  const [verb] = driver.hasSent ? [] : task.stemsOf(pressed);
  const agrees = ({ role, name, peripheral, cell }: SurveyNode) =>
    (role === 'button' || role === 'link') &&
    !peripheral &&
    !cell &&
    asksFor(task, name) &&
    (task.hasKind(name, 'agreeing') || (role === 'button' && verb !== undefined && task.stemsOf(name)[0] === verb));
  const yes = fresh.find((node) => agrees(node) && task.hasKind(node.name, 'agreeing')) ?? fresh.find(agrees);
  if (!yes) return false;
  const unfilled = fresh.find(
    (node) => node.editable && hasState(node, 'required') && !node.value && node.form === yes.form,
  );
  if (unfilled) throw new GiveUp(`To go on, the page wants "${unfilled.name}" filled in by you.`);
  await driver.use('click', yes);
  return true;
}

/** Gives up if a send failed, or if the page now shows an error. */
export function requireAccepted(sent: Sent[], before: Survey, after: Survey): void {
  const failed = sent.find(
    ({ status, isForm }, at) => (isForm || at === sent.length - 1) && (status === null || status >= 400),
  );
  if (failed) {
    const outcome =
      failed.status === null
        ? 'got no answer, so it may or may not have taken effect'
        : `was answered with ${failed.status}`;
    throw new GiveUp(`${failed.method} ${failed.url} ${outcome}.`);
  }
  const old = before.nodes.filter(({ error }) => error).map(({ name }) => name);
  const errors = after.nodes.filter((node) => (node.error && !old.includes(node.name)) || hasState(node, 'invalid'));
  if (errors[0])
    throw new GiveUp(`The page did not accept it: ${shorten(errors.map(({ name }) => name).join(' '), 300)}`);
}
