import { z } from 'zod';
import { consult, remark } from '../../agent/consult.ts';
import { unseenFigures } from '../../agent/find-seen.ts';
import type { Ending } from '../../core/action.ts';
import { escapeTags, mapText, message } from '../../core/message.ts';
import { ANTI_FORGERY, type Sent } from '../../core/request.ts';
import { shorten } from '../../util/text.ts';
import type { HostedRun } from '../common/extension-host.ts';
import type { SafeAddresses } from './safe-addresses.ts';
import { type Look, SecondLook } from './second-look.ts';
import { fitScreens, shownScreens } from './shown-screens.ts';

const STEPS_TOLD = 200;
const MAX_LOOKS = 6;
const MAX_SUMS = 3;
const ADDRESSES_TOLD = 15;
const MAX_LINE = 300;
/** One request or line is listed for this many characters of room. */
const CHARACTERS_AN_ITEM = 100;

const TOKEN = /^(?=.*\d)[\w+/=.:-]{20,}$/;

const VERDICTS = ['confirmed', 'rejected', 'impossible'] as const;
const page = z.object({ url: z.string().nullish(), part: z.int().min(1).max(9999).nullish() });

interface Reply {
  reason: string;
  verdict: (typeof VERDICTS)[number] | 'read' | 'add';
  pages?: z.output<typeof page>[] | null;
  terms?: number[][] | null;
}

function evaluatorRole(mayRead: boolean, mayAdd: boolean) {
  const reply = z.object({
    reason: remark,
    verdict: z.enum([...VERDICTS, ...(mayRead ? ['read'] : []), ...(mayAdd ? ['add'] : [])]),
    ...(mayRead && { pages: z.array(page).nullish() }),
    ...(mayAdd && { terms: z.array(z.array(z.number()).min(1)).nullish() }),
  });
  return { name: 'evaluator', reply: reply as z.ZodType<Reply> };
}

/** A sum of products, since a model that adds thirty figures in its head may reject a right total. */
function addUp(terms: number[][]) {
  const total = terms.reduce((sum, factors) => sum + factors.reduce((a, b) => a * b), 0);
  return {
    terms: terms.map((factors) => factors.join(' × ')),
    // The last digits are the noise of binary fractions.
    total: String(Number.isSafeInteger(total) ? total : Number(total.toPrecision(14))),
  };
}

/** What tells one send from another to the same address. Passwords and tokens are left out. */
const fieldsOf = ({ fields = [], passwords = [] }: Partial<Sent>): string =>
  fields
    .filter(([name, value]) => name && value && !passwords.includes(name) && !/pass|token|secret/i.test(name))
    .filter(([name, value]) => !ANTI_FORGERY.test(name) && !TOKEN.test(value))
    .map(([name, value]) => `${name}=${value}`)
    .join('; ')
    .replace(/[\r\n]+/g, ' ');

/** What the run has sent, seen and computed off the screen, for any amount of room. */
function evidenceOf({ evidence, operator, task }: HostedRun, claim: Ending) {
  const { seen } = evidence.evidenceFor(claim, true, task);
  // Secrets are hidden before anything is cut, or the start of one would show.
  const sent = evidence.sends.map(({ step, sent: one }) => {
    const { method, url, status, fields = [] } = operator.redact(one);
    return { step, method, url, status, fields: fieldsOf({ ...one, fields }) };
  });
  const unseen = unseenFigures(claim.answer, evidence.lines, task);
  const screens = shownScreens(evidence.sights);
  return (room: number) => {
    const most = Math.ceil(room / CHARACTERS_AN_ITEM);
    const shown = fitScreens(screens, room);
    const scripts = evidence.scripts.slice(-Math.ceil(most / 4));
    return message(
      'review/evidence',
      operator.redact({
        sees_requests: Boolean(operator.traits.seesRequests),
        sent: mapText(sent.slice(-most), (text) => escapeTags(shorten(text, MAX_LINE))),
        earlier_sent: Math.max(0, sent.length - most),
        seen: mapText(seen.slice(0, most), (text) => escapeTags(shorten(text, MAX_LINE))),
        unseen,
        screens: shown.map((one) => ({ ...one, url: escapeTags(shorten(one.url, MAX_LINE)) })),
        screens_left_out: screens.length - shown.length + evidence.forgotten,
        scripts: mapText(scripts, (text) => shorten(text, room)),
        earlier_scripts: evidence.scripts.length - scripts.length,
      }),
    );
  };
}

/** Asks the evaluator for its verdict on a claim, and first reads and adds up for it what it asks. */
export async function evaluate(run: HostedRun, claim: Ending, addresses: SafeAddresses) {
  const secondLook = new SecondLook(run, addresses);
  // A model that needs a grammar cannot be relied on to choose what to read or add.
  const { constrained } = await run.modelFor('evaluator');
  const canRead = secondLook.canRead && !constrained;
  const evidence = evidenceOf(run, claim);
  const looks: Look[] = [];
  const sums: ReturnType<typeof addUp>[] = [];
  try {
    for (;;) {
      const mayAdd = !constrained && sums.length < MAX_SUMS;
      const left = canRead ? MAX_LOOKS - looks.length : 0;
      const vars = (room: number) => ({
        answer: escapeTags(claim.answer),
        evidence: evidence(room),
        looks: looks.map(({ url, says, stopped }) => {
          return { url, stopped, text: shorten(says.map((said) => run.prompts.render(said)).join('\n'), room) };
        }),
        reads_left: left,
        sums,
        may_add: mayAdd,
        addresses: secondLook.canLoad ? addresses.visited.slice(-ADDRESSES_TOLD).map(escapeTags) : [],
      });
      const role = evaluatorRole(left > 0, mayAdd);
      const { reason, verdict, pages, terms } = await consult(run, role, { vars, steps: STEPS_TOLD });
      if (verdict === 'add') {
        sums.push(addUp(terms ?? []));
        continue;
      }
      if (verdict !== 'read') return { reason, verdict };
      for (const { url, part } of pages?.length ? pages.slice(0, left) : [{}]) {
        looks.push(await secondLook.read(url || undefined, part ?? 1));
      }
    }
  } finally {
    await secondLook.close();
  }
}
