import type { Access } from '../backend.ts';
import { Accessible } from './accessible.ts';
import type { Applications } from './applications.ts';
import type { Bus } from './bus.ts';

import { optionsOf } from './long-list.ts';

const MAX_OPTIONS = 2000;

const lengthOf = (field: Accessible) => field.property<number>('Text', 'CharacterCount');

async function textOf(field: Accessible): Promise<string | undefined> {
  const length = await lengthOf(field);
  return length ? field.call<string>('Text', 'GetText', 'ii', 0, length) : length === 0 ? '' : undefined;
}

/** GTK counts characters, while Qt and LibreOffice count as JavaScript does. The length that a field gives tells which. */
async function offsetsIn(field: Accessible, whole: string) {
  const isSame = (await lengthOf(field)) === whole.length;
  return {
    toField: (offset: number) => (isSame ? offset : [...whole.slice(0, offset)].length),
    fromField: (offset: number) => (isSame ? offset : [...whole].slice(0, offset).join('').length),
  };
}

export function atspiAccess(bus: Bus, applications: Applications): Access {
  const at = (handle: string) => new Accessible(bus, handle);
  const isQt = (field: Accessible) => applications.toolkitOf(field) === 'qt';

  async function moveCaret(field: Accessible, offset: number): Promise<boolean> {
    // Writer would otherwise keep the start of an earlier selection, and select from there.
    await field.call('Text', 'SetSelection', 'iii', 0, offset, offset);
    return Boolean(await field.call('Text', 'SetCaretOffset', 'i', offset));
  }

  async function replace(field: Accessible, text: string): Promise<boolean | undefined> {
    if (!isQt(field)) return field.call('EditableText', 'SetTextContents', 's', text);
    // Setting a Qt document's text wipes its undo history and marks it as saved.
    await field.call('EditableText', 'DeleteText', 'ii', 0, (await lengthOf(field)) ?? 0);
    return field.call('EditableText', 'InsertText', 'isi', 0, text, text.length);
  }

  return {
    invoke: async (handle) => Boolean(await at(handle).call('Action', 'DoAction', 'i', 0)),
    focus: async (handle) => Boolean(await at(handle).call('Component', 'GrabFocus')),
    text: (handle) => textOf(at(handle)),
    async options(handle) {
      const isList = (await at(handle).property('Table', 'NRows')) !== undefined;
      const holders = isList ? [at(handle)] : await at(handle).children();
      const lists = await Promise.all(holders.map((holder) => optionsOf(holder, MAX_OPTIONS)));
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
    async showText(handle, before) {
      const field = at(handle);
      const isAstral = /[\u{10000}-\u{10ffff}]/u.test(before);
      const offsets = isAstral ? await offsetsIn(field, (await textOf(field)) ?? '') : undefined;
      return moveCaret(field, offsets?.toField(before.length) ?? before.length);
    },
    async select(handle, whole, start, end) {
      const field = at(handle);
      const range = [start, end].map((await offsetsIn(field, whole)).toField);
      const holds = async () => String(await field.selection()) === String(range);
      // Moving the caret drops every other selection, to which the new one would be added.
      await moveCaret(field, range[0] ?? 0);
      await field.call('Text', 'AddSelection', 'ii', ...range);
      if (!(await holds())) await field.call('Text', 'SetSelection', 'iii', 0, ...range);
      return holds();
    },
    async selection(handle, whole) {
      const field = at(handle);
      const [{ fromField }, selected, caret = -1] = await Promise.all([
        offsetsIn(field, whole),
        field.selection(),
        field.property<number>('Text', 'CaretOffset'),
      ]);
      const [start, end] = selected ?? [caret, caret];
      return start < 0 ? undefined : [fromField(start), fromField(end)];
    },
    async replace(handle, whole, start, end, text) {
      const field = at(handle);
      const { toField } = await offsetsIn(field, whole);
      const length = isQt(field) ? text.length : Buffer.byteLength(text);
      // What is put in behind the old words takes their formatting.
      if (text && !(await field.call('EditableText', 'InsertText', 'isi', toField(end), text, length))) return false;
      return (
        start === end || Boolean(await field.call('EditableText', 'DeleteText', 'ii', toField(start), toField(end)))
      );
    },
  };
}
