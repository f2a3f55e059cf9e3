import type { Access } from '../backend.ts';
import { Accessible } from './accessible.ts';
import type { Applications } from './applications.ts';
import type { Bus } from './bus.ts';

import { optionsOf } from './long-list.ts';

const MAX_OPTIONS = 2000;

const lengthOf = (field: Accessible) => field.property<number>('Text', 'CharacterCount');

export function atspiAccess(bus: Bus, applications: Applications): Access {
  const at = (handle: string) => new Accessible(bus, handle);
  const isQt = (field: Accessible) => applications.toolkitOf(field) === 'qt';
  const moveCaret = async (field: Accessible, offset: number) =>
    Boolean(await field.call('Text', 'SetCaretOffset', 'i', offset));

  async function replace(field: Accessible, text: string): Promise<boolean | undefined> {
    if (!isQt(field)) return field.call('EditableText', 'SetTextContents', 's', text);
    // Setting a Qt document's text wipes its undo history and marks it as saved.
    await field.call('EditableText', 'DeleteText', 'ii', 0, (await lengthOf(field)) ?? 0);
    return field.call('EditableText', 'InsertText', 'isi', 0, text, text.length);
  }

  return {
    invoke: async (handle) => Boolean(await at(handle).call('Action', 'DoAction', 'i', 0)),
    focus: async (handle) => Boolean(await at(handle).call('Component', 'GrabFocus')),
    async text(handle) {
      const length = await lengthOf(at(handle));
      return length ? at(handle).call<string>('Text', 'GetText', 'ii', 0, length) : length === 0 ? '' : undefined;
    },
    async options(handle) {
      const lists = await Promise.all((await at(handle).children()).map((child) => optionsOf(child, MAX_OPTIONS)));
      return lists.reduce<string[]>(
        (longest, { options }) => (options.length > longest.length ? options : longest),
        [],
      );
    },
    async setText(handle, text) {
      const field = at(handle);
      if (!(await replace(field, text))) return false;
      await moveCaret(field, (await lengthOf(field)) ?? 0);
      return true;
    },
    async setNumber(handle, value) {
      if ((await at(handle).property('Value', 'CurrentValue')) === undefined) return false;
      await at(handle).setNumber(value);
      return true;
    },
    showText: (handle, before) => moveCaret(at(handle), isQt(at(handle)) ? before.length : [...before].length),
  };
}
