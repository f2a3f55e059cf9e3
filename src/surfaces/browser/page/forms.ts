import type { ScreenNode } from '../../../core/screen.ts';
import { AUTHORS, FORM_REPORT, type FormReport, keepListening } from '../hooks/channel.ts';
import { ask } from './ask.ts';

const ADDRESSED = '[method=post i], [action]:not([action=""], [method=dialog i])';
const SCRIPTED = '[onsubmit], [onclick], [action^="#"], [action^="javascript:"]';

/** How the form of a control that submits it will leave, as far as its markup tells. */
export function formTraits(control: HTMLButtonElement): Pick<ScreenNode, 'sendsForm' | 'opensTab'> {
  const { form } = control;
  const sendsForm = form?.matches(ADDRESSED) && !form.matches(SCRIPTED) && !control.matches(SCRIPTED);
  const opensTab = (control.getAttribute('formtarget') || form?.getAttribute('target') || '_self') !== '_self';
  return { ...(sendsForm && { sendsForm }), ...(opensTab && { opensTab }) };
}

let submitter: HTMLElement | null = null;

function onSubmit(event: SubmitEvent): void {
  submitter = event.submitter;
}

/** This event comes with every submission, `form.submit()` too, and before its request. */
function onFormData({ target: form }: Event): void {
  if (!(form instanceof HTMLFormElement)) return;
  const button = (submitter as HTMLButtonElement | null)?.form === form ? submitter : null;
  submitter = null;
  // A field named "action" hides the form's property of that name.
  const written = button?.getAttribute('formaction') ?? form.getAttribute('action');
  const action = written ? URL.parse(written, document.baseURI)?.href : document.URL;
  if (!action) return;
  const passwords = [...form.querySelectorAll<HTMLInputElement>('input[type=password]')].map(({ name }) => name);
  const isPost = /^post$/i.test(button?.getAttribute('formmethod') ?? form.getAttribute('method') ?? '');
  const report: FormReport = { action, isPost, author: AUTHORS[ask('author')] ?? 'call', passwords };
  (window as { [FORM_REPORT]?: (report: string) => void })[FORM_REPORT]?.(JSON.stringify(report));
}

export function reportForms(): void {
  keepListening(() => {
    addEventListener('submit', onSubmit, true);
    addEventListener('formdata', onFormData, true);
  });
}
