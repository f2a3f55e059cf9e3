import { z } from 'zod';
import { defineAction } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import type { Note } from '../../core/events.ts';
import { escapeTags, mapText, message } from '../../core/message.ts';
import { shorten } from '../../util/text.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';

const MAX_CHARACTERS = 40_000;
const MAX_SOURCE_CHARACTERS = 80;
/** Notes are never cut from a prompt, so they may fill about a quarter of the window and no more. */
const CHARACTERS_A_WINDOW_TOKEN = 0.75;

type Dated = Note & { step: number };

const remember = {
  name: 'remember',
  args: z.object({
    text: z.string().trim().min(1),
    key: z.string().trim().max(100).optional(),
    seconds: z.number().positive().max(1e9).optional(),
  }),
};

const isAlive = ({ expires = Number.POSITIVE_INFINITY }: Note): boolean => expires > Date.now();

const withNote = (notes: Dated[], note: Dated): Dated[] => [
  ...notes.filter((old) => isAlive(old) && (old.key ? old.key !== note.key : old.text !== note.text)),
  note,
];

const sizeOf = (notes: Note[]): number =>
  notes.reduce((sum, { text, key = '', source }) => sum + text.length + key.length + source.length, 0);

/** What the agent writes down stands before every screen, however much history is folded away. */
export const notes: ExtensionDefinition = {
  actions: [remember],
  create({ settings, run }) {
    if (!run || settings.without.includes(remember.name)) return undefined;
    let kept = run.past.filter((event) => event.type === 'noted').reduce<Dated[]>(withNote, []);
    const action = defineAction({
      ...remember,
      effect: 'read',
      async run({ text, key, seconds }, { screen }) {
        const { operator, meter, emit, modelFor } = run;
        const note: Note = operator.redact({
          text,
          key: key || undefined,
          source: shorten(screen.location, MAX_SOURCE_CHARACTERS),
          expires: seconds && Date.now() + seconds * 1000,
        });
        const all = withNote(kept, { ...note, step: meter.steps });
        const { contextWindow } = await modelFor('agent');
        const limit = Math.min(MAX_CHARACTERS, Math.floor(contextWindow * CHARACTERS_A_WINDOW_TOKEN));
        if (sizeOf(all) > limit) throw new ActionError(message('errors/data/notes-full', { limit }));
        kept = all;
        emit({ type: 'noted', ...note });
        return { says: [message('effects/data/noted')] };
      },
    });
    return {
      actions: [action],
      prompt() {
        const alive = kept.filter(isAlive).map(({ text, key, source, step }) => ({ text, key, source, step }));
        return { context: alive.length > 0 ? [message('data/notes', { notes: mapText(alive, escapeTags) })] : [] };
      },
    };
  },
};
