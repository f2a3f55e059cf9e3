import { z } from 'zod';
import { consult, remark } from '../../agent/consult.ts';
import type { Ending } from '../../core/action.ts';
import { escapeTags, mapText, message } from '../../core/message.ts';
import { shorten } from '../../util/text.ts';
import type { HostedRun } from '../common/extension-host.ts';
import type { SafeAddresses } from './safe-addresses.ts';
import { type Look, SecondLook } from './second-look.ts';
import { fitScreens, shownScreens } from './shown-screens.ts';

const STEPS_TOLD = 200;
const MAX_LOOKS = 6;
const ADDRESSES_TOLD = 15;
const MAX_LINE = 300;
/** One request or line is listed for this many characters of room. */
const CHARACTERS_AN_ITEM = 100;

const VERDICTS = ['confirmed', 'rejected', 'impossible'] as const;
const page = z.object({ url: z.string().nullish(), part: z.int().min(1).max(9999).nullish() });

type Reply = { reason: string; verdict: (typeof VERDICTS)[number] | 'read'; pages?: z.output<typeof page>[] | null };

function evaluatorRole(mayRead: boolean) {
  const reply = mayRead
    ? z.object({ reason: remark, verdict: z.enum([...VERDICTS, 'read']), pages: z.array(page).nullish() })
    : z.object({ reason: remark, verdict: z.enum(VERDICTS) });
  return { name: 'evaluator', reply: reply as z.ZodType<Reply> };
}

/** What the run has sent, seen and computed off the screen, for any amount of room. */
function evidenceOf({ evidence, operator, task }: HostedRun, claim: Ending) {
  const { sent, seen } = evidence.evidenceFor(claim, true, task);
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
        screens: shown.map((one) => ({ ...one, url: escapeTags(shorten(one.url, MAX_LINE)) })),
        screens_left_out: screens.length - shown.length + evidence.forgotten,
        scripts: mapText(scripts, (text) => shorten(text, room)),
        earlier_scripts: evidence.scripts.length - scripts.length,
      }),
    );
  };
}

/** Asks the evaluator for its verdict on a claim, and first reads for it what it asks to see. */
export async function evaluate(run: HostedRun, claim: Ending, addresses: SafeAddresses) {
  const secondLook = new SecondLook(run, addresses);
  // A model that needs a grammar cannot be relied on to choose what to read.
  const canRead = secondLook.canRead && !(await run.modelFor('evaluator')).constrained;
  const evidence = evidenceOf(run, claim);
  const looks: Look[] = [];
  try {
    for (;;) {
      const left = canRead ? MAX_LOOKS - looks.length : 0;
      const vars = (room: number) => ({
        answer: escapeTags(claim.answer),
        evidence: evidence(room),
        looks: looks.map(({ url, says, stopped }) => {
          return { url, stopped, text: shorten(says.map((said) => run.prompts.render(said)).join('\n'), room) };
        }),
        reads_left: left,
        addresses: secondLook.canLoad ? addresses.visited.slice(-ADDRESSES_TOLD).map(escapeTags) : [],
      });
      const { reason, verdict, pages } = await consult(run, evaluatorRole(left > 0), { vars, steps: STEPS_TOLD });
      if (verdict !== 'read') return { reason, verdict };
      for (const { url, part } of pages?.length ? pages.slice(0, left) : [{}]) {
        looks.push(await secondLook.read(url || undefined, part ?? 1));
      }
    }
  } finally {
    await secondLook.close();
  }
}
