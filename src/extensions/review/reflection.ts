import { z } from 'zod';
import { MalformedRoleReply } from '../../agent/bind-role.ts';
import { consult, remark } from '../../agent/consult.ts';
import type { Step } from '../../agent/history.ts';
import { RunOver } from '../../agent/run-over.ts';
import { fingerprint } from '../../agent/screen-change.ts';
import { escapeTags, message } from '../../core/message.ts';
import type { Screen } from '../../core/screen.ts';
import { setting } from '../../core/setting.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { isOn } from './switched-on.ts';

const STALLED_STEPS = 3;
const STEPS_TOLD = 10;

const reflectorRole = {
  name: 'reflector',
  reply: z.object({ advice: remark, verdict: z.enum(['on_course', 'looping', 'finished']) }),
};

/** Tells how a step went: on to something new, nowhere, or neither, as with reading and waiting. */
function progressMeter(): (step: Step, after: Screen) => 'forward' | 'nowhere' | 'neither' {
  const seen = new Set<string>();
  return ({ results }, after) => {
    for (const { screen } of results) seen.add(fingerprint(screen));
    if (results.length === 0) return 'nowhere';
    const changedUnseen = results.some(({ changed, screen }) => changed && fingerprint(screen) === fingerprint(after));
    if (changedUnseen || !seen.has(fingerprint(after))) return 'forward';
    return results.every(({ ok, changed, bound }) => ok && !changed && bound?.action.effect === 'read')
      ? 'neither'
      : 'nowhere';
  };
}

const ownSettings = {
  reflect: setting(z.boolean().optional(), {
    help: 'take stock when progress stalls (on with a plan, unless --no-reflect)',
    can: 'tune',
  }),
};

/** When progress stalls, the reflector says whether the work is on course, looping or finished. */
export const reflection: ExtensionDefinition<typeof ownSettings> = {
  group: 'Planning',
  settings: ownSettings,
  create({ settings, run }) {
    if (!run) return undefined;
    const gauge = progressMeter();
    let stall = { subgoal: 0, steps: 0, warned: false };
    return {
      async stepped(step) {
        if (!isOn(settings.reflect, run)) return;
        const { id: subgoal = 0, goal } = run.plan.current ?? {};
        const progress = gauge(step, await run.operator.current(run.signal));
        if (progress === 'forward' || subgoal !== stall.subgoal) stall = { subgoal, steps: 0, warned: false };
        if (progress !== 'nowhere' || ++stall.steps % STALLED_STEPS !== 0) return;
        const asked = { vars: { subgoal: goal && escapeTags(goal) }, steps: STEPS_TOLD };
        const reply = await consult(run, reflectorRole, asked).catch((error) => {
          if (!(error instanceof MalformedRoleReply)) throw error;
        });
        if (!reply) return;
        const { verdict, advice } = reply;
        run.emit({ type: 'judged', role: reflectorRole.name, verdict, reason: advice });
        if (verdict === 'on_course') return;
        if (verdict === 'looping' && stall.warned) {
          throw new RunOver({ status: 'failed', cause: 'stuck', answer: `The agent kept looping. ${advice}` });
        }
        stall.warned = verdict === 'looping';
        step.advice.push(message(`errors/review/${verdict}`, { advice: escapeTags(advice) }));
      },
    };
  },
};
