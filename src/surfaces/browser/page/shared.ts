import { closest, elementAt, encloses, focusedElement } from './dom.ts';
import { exactText, readField } from './fields.ts';
import { latest, look } from './look.ts';

/** The parts of the driver that keep state, for the recorder's script, which runs in the same world. */
export const shared = { look, latest, closest, elementAt, encloses, focusedElement, readField, exactText };
