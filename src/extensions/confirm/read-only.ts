import type { BoundCall } from '../../agent/bind-call.ts';
import { SendDropped } from '../../agent/call-sends.ts';
import type { SurfaceTraits } from '../../agent/observer.ts';
import { SECRET_PLACEHOLDER } from '../../agent/redaction.ts';
import { buttonAfter } from '../../core/find-control.ts';
import { isSearch } from '../../core/is-search.ts';
import { message } from '../../core/message.ts';
import { type Control, hasState, type Screen } from '../../core/screen.ts';
import { addressOf } from '../common/describe-send.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { PasswordFields } from '../common/password-fields.ts';
import { isAllowed, readOnlyRefusal } from '../common/send-rules.ts';
import { isSearching, looksLikeSignIn } from './harmless-sends.ts';
import { subjectOf, useOf } from './use-of.ts';

/** A short name that begins so is an order, where "Order 1027" or "Delete old logs, or keep them?" is a title. */
const ACTS = /^\W*(delete|remove|erase|discard|deactivate|restore|revert|unsubscribe|approve|pay|buy)\b(\s+\S+){0,2}$/i;
const BUTTON_ACTS = /^\W*(send|save|submit|publish|post|confirm|transfer|donate|purchase|subscribe)\b/i;

const namesAnAct = ({ role, name }: Control): boolean =>
  /^(button|link|menuitem)$/.test(role) && (ACTS.test(name) || (role !== 'link' && BUTTON_ACTS.test(name)));

const onlyShows = (control: Control): boolean =>
  isSearch(control) || control.role === 'tab' || hasState(control, 'collapsed') || hasState(control, 'expanded');

/** Where no request can be seen, only what is known to change nothing is done. */
function mayChangeUnseen(call: BoundCall, screen: Screen): boolean {
  const { controls, unknown, edits, shortcut } = useOf(call, screen);
  const picks = call.action.does === 'choose' || call.action.does === 'drag';
  const changes = (control: Control) => !onlyShows(control) || namesAnAct(control);
  return Boolean(picks || unknown || shortcut || (edits && !isSearch(edits)) || controls.some(changes));
}

/** The second net in a browser, for what acts through GET, through a socket or within the page. */
function mayChangeUnheld(call: BoundCall, screen: Screen, surface: SurfaceTraits): boolean {
  // A page asks "Are you sure?" only before it acts.
  if (call.action.does === 'answer-dialog') return Boolean(call.args.accept) && screen.front?.kind === 'confirm';
  const { controls, entersForm } = useOf(call, screen);
  const worked = [...controls, ...(entersForm ? controls.flatMap((one) => buttonAfter(one, screen) ?? []) : [])];
  if (worked.some(isSearch) || looksLikeSignIn(call, screen)) return false;
  return worked.some((one) => surface.missesSendsOf?.(one) || (namesAnAct(one) && !one.sendsForm));
}

/** Refuses every send but a search and a sign-in, and every call that may send where Errand cannot see it. */
export const readOnly: ExtensionDefinition = {
  create({ settings, operator: { traits: surface }, customParts }) {
    if (!settings.readOnly) return undefined;
    const passwords = new PasswordFields();
    return {
      prompt: () => ({ briefing: [message('read-only')] }),
      guard(call, screen) {
        passwords.note(call, screen);
        const { name, effect } = call.action;
        const isCustom = customParts.actions.some((custom) => custom.name === name);
        const mayChange = surface.seesRequests ? mayChangeUnheld(call, screen, surface) : mayChangeUnseen(call, screen);
        if (effect === 'change' && (isCustom || mayChange)) throw readOnlyRefusal(name);
      },
      sending(request, call, screen) {
        if (isAllowed(request, settings.allowSend) || isSearching(request, call, screen)) return;
        // A password that has become a secret is here as its placeholder, whatever its field is called.
        const isPassword = (field: [string, string]) =>
          field[1] !== '' && (passwords.holds(request, field) || field[1].search(SECRET_PLACEHOLDER) >= 0);
        if (request.fields.some(isPassword) && looksLikeSignIn(call, screen, request.url)) return;
        const refusal = readOnlyRefusal(`${request.method} ${addressOf(request.url)}`);
        // The call itself has worked without its analytics or its suggestions.
        const subject = subjectOf(call, screen);
        const isAside = request.isBeacon || (!request.isForm && subject?.editable && isSearch(subject));
        throw isAside ? new SendDropped(refusal.advice) : refusal;
      },
    };
  },
};
