import type { EventOf, RunEvent } from '../../core/events.ts';
import type { Perform, RunRequest } from '../../runtime/run-request.ts';
import { wayBack } from '../play/checkpoints.ts';
import { playScript } from '../play/play-script.ts';
import { parseScript, withValues } from '../script/script.ts';
import { comeBack } from './go-on.ts';

/** A script goes on from its last new page if it has sent nothing since. Otherwise only an agent or a person can. */
export function resumedScript(
  past: readonly RunEvent[],
  { source, path, values }: EventOf<'scripted'>,
  heal: boolean,
  byAgent: Perform,
): Pick<RunRequest, 'script' | 'perform'> {
  const { from, sent } = wayBack(past);
  const agentHasBegun = past.some(({ type }) => type === 'asked' || type === 'decided');
  if (agentHasBegun || (sent && heal)) return { perform: byAgent };
  const written = parseScript(source, path);
  const script = withValues(written, values);
  return {
    script: { heal },
    async perform(parts, agent) {
      if (sent) {
        const answer =
          `The script broke off after ${sent.call}, which may have taken effect, so it was not played again. ` +
          `Check that, or let the agent finish with "errand resume ${parts.run.id} --heal".`;
        return { status: 'needs_user', answer, mayHaveActed: true };
      }
      // From the top, the site must be as the script first met it: with its cookie banner, and signed out.
      await comeBack(parts, { at: from?.address ?? parts.settings.url, afresh: !from });
      return playScript({ written, script, heal, from })(parts, agent);
    },
  };
}
