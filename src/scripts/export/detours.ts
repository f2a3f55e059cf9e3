import { isControl, type Screen } from '../../core/screen.ts';
import { kindOf } from '../page/address-kind.ts';
import { type Trouble, troubleOn } from '../page/trouble.ts';
import { isRedirect } from '../play/send-checks.ts';
import { fills, hasFailed, mainSendOf, type Step } from './recorded-steps.ts';

const CLOSES =
  /^\W*(close|dismiss|skip|got it|no,? thanks|not now|maybe later|later|(i )?(accept|agree)|(accept|allow|reject|decline|only)\b.*\b(all|cookies?|necessary|essential)|schließen|alle akzeptieren|fermer|tout accepter|cerrar|[×✕✖x])(?![\p{L}])/iu;
const CONSENT = /cookie|\bconsent\b/i;

const isSameTarget = ({ target: a, parsed }: Step, { target: b, parsed: other }: Step): boolean =>
  parsed.name === other.name && a?.role === b?.role && a?.name === b?.name && a?.near === b?.near;

export const isNewKind = (step: Step, steps: Step[]): boolean =>
  !steps.some(({ index, before }) => index <= step.index && kindOf(before.location) === kindOf(step.arrival));

export const typedTexts = (steps: Step[]): string[] =>
  steps.flatMap((step) => (step.parsed.name === 'type' && String(step.parsed.args[1] ?? '').trim()) || []);

/** What a replay would take for a sign that this call was refused. */
export function troubleAfter(step: Step, steps: Step[]): Trouble | undefined {
  const [after] = step.afters;
  if (!after || !step.calling?.sends || step.purpose === 'search' || step.purpose === 'sign-out') return undefined;
  const isElsewhere = isNewKind(step, steps) && step.sends.some(({ status }) => isRedirect(status));
  return troubleOn(after, step.before, { hasSent: step.sends.length > 0, isElsewhere, own: typedTexts(steps) });
}

/** The tries that the site refused and that were made again, with the typing that was corrected for that. */
export function refusedTries(steps: Step[]): Set<Step> {
  const refused = new Set<Step>();
  for (const [at, step] of steps.entries()) {
    const send = mainSendOf(step);
    const kind = troubleAfter(step, steps)?.kind;
    if (!(send && hasFailed(send)) && kind !== 'invalid' && kind !== 'refusal') continue;
    const next = steps.findIndex((one, later) => later > at && one.calling?.sends);
    const retry = steps[next];
    if (!retry || !isSameTarget(step, retry)) continue;
    refused.add(step);
    const corrections = steps.slice(at + 1, next).filter(fills);
    const start = steps.findLastIndex((one, earlier) => earlier < at && one.calling?.sends && !refused.has(one));
    for (const old of steps.slice(start + 1, at))
      if (corrections.some((one) => isSameTarget(one, old) && !one.parsed.keywords.append)) refused.add(old);
  }
  return refused;
}

const isDrawnInFront = ({ front }: Screen): boolean => front?.kind === 'dialog' || front?.kind === 'overlay';

/** The clicks that only got rid of something that came by itself, such as a welcome, and that may not come again. */
export function dismissals(steps: Step[], isMoreToCome: boolean): Set<Step> {
  const found = new Set<Step>();
  const acts = steps.filter(({ call }) => !/^(wait|read|inspect|find|scroll|done|fail)\(/.test(call));
  const onlyCloses = (step: Step) =>
    step.parsed.name === 'click' &&
    /^(button|link)$/.test(step.control?.role ?? '') &&
    step.arrival === step.before.location &&
    (CLOSES.test(step.control?.name ?? '') || (step.called?.sent?.length === 0 && !step.called.talked));
  for (const [at, step] of acts.entries()) {
    const previous = acts[at - 1];
    if (!onlyCloses(step) || (at === acts.length - 1 && !isMoreToCome)) continue;
    const texts = step.before.nodes.filter((node) => !isControl(node));
    if (CLOSES.test(step.control?.name ?? '') && texts.some(({ name }) => CONSENT.test(name))) found.add(step);
    const cameByItself = !previous || previous.arrival !== previous.before.location || !previous.calling?.sends;
    if (!isDrawnInFront(step.before) || !cameByItself || (previous && isDrawnInFront(previous.before))) continue;
    // A tour has several pages. One in which something is filled in, or that ends the job, is a part of the job.
    const end = acts.findIndex((one, later) => later > at && !(isDrawnInFront(one.before) && one.control));
    const inside = acts.slice(at, end < 0 ? undefined : end);
    if ((end > 0 || isMoreToCome) && inside.every(onlyCloses)) for (const one of inside) found.add(one);
  }
  return found;
}
