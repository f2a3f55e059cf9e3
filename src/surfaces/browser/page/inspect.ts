import { takesText } from './caret.ts';
import { choosableOptions, optionText } from './describe.ts';
import { closest, renderedText, squeeze } from './dom.ts';
import { exactText, readField } from './fields.ts';
import { formatsOf, formattedWords } from './formats.ts';
import { givenName, tooltipOf } from './names.ts';
import { isEditor } from './roles.ts';

function addressOf(element: Element): string | undefined {
  const link = closest(element, (one) => one.matches('a[href]')) ?? element.querySelector('a[href]');
  const url = link && !takesText(element) ? URL.parse(link.getAttribute('href') ?? '', link.baseURI) : null;
  if (!url) return undefined;
  url.username = url.password = '';
  return url.href;
}

/** All about a control that a screen shortens or leaves out. */
export function inspect(element: Element) {
  const isList = element instanceof HTMLSelectElement;
  return {
    field: readField(element),
    label: givenName(element).name,
    text: takesText(element) || isList ? '' : squeeze(renderedText(element)),
    tooltip: tooltipOf(element),
    url: addressOf(element),
    options: isList ? choosableOptions(element).map(optionText) : [],
    formats: isEditor(element) ? formattedWords(exactText(element), formatsOf(element)) : [],
  };
}
