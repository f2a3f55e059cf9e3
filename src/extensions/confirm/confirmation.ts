import type { BoundCall } from '../../agent/bind-call.ts';
import { SendDropped } from '../../agent/call-sends.ts';
import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { looksSameSite } from '../../core/same-site.ts';
import { addressOf, describeFields, describeSend } from '../common/describe-send.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { PasswordFields } from '../common/password-fields.ts';
import { isAllowed, mentions } from '../common/send-rules.ts';
import { waitForUser } from '../common/wait-for-user.ts';
import { isSearching } from './harmless-sends.ts';
import { riskOf } from './risk-of.ts';
import { subjectOf } from './use-of.ts';

const declined = (): ActionError => new ActionError(message('errors/user-declined'));

/** What the user has said of one call, and of the dialog that it opens. */
interface Consent {
  /** Of the call as a whole. */
  answer?: boolean;
  /** The sends that have had a yes. */
  sends: Set<string>;
  /** It works a form's button, so the question is put when the form is sent. */
  isAskedLater?: boolean;
}

/** Holds each send for the user's yes, and asks before a control on the word list is used. */
export const confirmation: ExtensionDefinition = {
  create({ settings: { confirmSubmit: submit, confirmWords, allowSend }, user, operator, customParts }) {
    if (!submit && confirmWords.length === 0) return undefined;
    const listed = (text: unknown) => typeof text === 'string' && confirmWords.some((word) => mentions(text, word));
    const passwords = new PasswordFields();
    let consent: Consent = { sends: new Set() };

    async function ask(what: string, signal: AbortSignal): Promise<void> {
      const question = `May the agent ${what}?`;
      if (await waitForUser(user.confirm, operator.redact(question), signal)) return;
      consent.answer = false;
      throw declined();
    }

    function riskOfCustom({ action: { name, effect }, args }: BoundCall): string | undefined {
      if (effect === 'read' || !(submit || listed(name))) return undefined;
      const fields = Object.entries(args).map(([key, value]): [string, string] => [
        key,
        typeof value === 'string' ? value : JSON.stringify(value),
      ]);
      return `call ${name}${describeFields({ fields })}`;
    }

    return {
      async guard(call, screen, signal) {
        passwords.note(call, screen);
        const goesOn = call.action.does === 'answer-dialog' && (consent.answer === true || consent.isAskedLater);
        if (goesOn) return;
        consent = { sends: new Set(), isAskedLater: submit && subjectOf(call, screen)?.sendsForm };
        const isCustom = customParts.actions.some(({ name }) => name === call.action.name);
        const risk = isCustom ? riskOfCustom(call) : riskOf(call, screen, { submit, listed, surface: operator.traits });
        if (!risk) return;
        await ask(isCustom ? risk : `${risk} at ${screen.location}`, signal);
        consent.answer = true;
      },
      ...(submit && {
        async sending(request, call, screen, signal) {
          if (isAllowed(request, allowSend) || isSearching(request, call, screen)) return;
          // Nobody wants to be asked about analytics.
          if (request.isBeacon && !looksSameSite(request.url, screen.location)) {
            throw new SendDropped(message('effects/beacon-dropped', { url: addressOf(request.url) }));
          }
          if (consent.answer === false) throw declined();
          const send = JSON.stringify(request);
          if (consent.answer || consent.sends.has(send)) return;
          await ask(`send ${describeSend(request, passwords)}`, signal);
          consent.sends.add(send);
        },
      }),
    };
  },
};
