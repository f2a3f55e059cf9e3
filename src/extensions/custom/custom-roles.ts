import { consult } from '../../agent/consult.ts';
import { escapeTags, type Message, message } from '../../core/message.ts';
import type { CustomRole } from '../common/custom-parts.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { boundedRejection } from '../common/rejection.ts';

const STEPS_TOLD = 20;

const told = (advice: string[]): Message[] =>
  advice.map((text) => message('effects/custom/advice', { text: escapeTags(text) }));

/** Asks the user's own roles at the moments that they name, and passes their advice to the agent. */
export const customRoles: ExtensionDefinition = {
  create({ customParts, run }) {
    const roles = customParts.roles.filter(({ when }) => when);
    if (!run || roles.length === 0) return undefined;
    const adviceAt = async (moment: CustomRole['when'], answer = ''): Promise<string[]> => {
      const advice: string[] = [];
      for (const role of roles.filter(({ when }) => when === moment)) {
        const vars = { task: escapeTags(run.task), answer: escapeTags(answer) };
        const text = await role.advise?.(await consult(run, role, { vars, steps: STEPS_TOLD }));
        if (text) advice.push(run.operator.redact(text));
      }
      return advice;
    };
    const reject = boundedRejection();
    let opening: Message[] | undefined;
    return {
      async prompt() {
        if (!opening) {
          // The roles' own overview gathers briefings too, and must find this one empty.
          opening = [];
          opening = told(await adviceAt('start'));
        }
        return { briefing: opening };
      },
      async stepped(step) {
        step.advice.push(...told(await adviceAt('step')));
      },
      async review(claim) {
        const objections = claim.status === 'done' ? await adviceAt('done', claim.answer) : [];
        return objections.length > 0 ? reject(claim, objections.join(' ')) : claim;
      },
    };
  },
};
