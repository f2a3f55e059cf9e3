import { keepListening } from '../hooks/channel.ts';
import { files, isChooser, noteChoices, onChoice, onScriptedChange } from './page/choices.ts';
import { beginTrail, passOver } from './page/hovers.ts';
import { forgetKey, onKeyClick, onKeyDown } from './page/keys.ts';
import { closeMenu, hide, offerMarks, takesEvent, tell } from './page/marker.ts';
import {
  onDoubleClick,
  onDragEnd,
  onDragStart,
  onDrop,
  onPointerCancel,
  onPointerDown,
  onPointerUp,
} from './page/pointer.ts';
import { report, send, sight, targetOf } from './page/steps.ts';
import { edited, endTyping, fieldAt, willEdit } from './page/typing.ts';
import { TRAVERSING } from './report.ts';

function onBeforeInput(event: InputEvent): void {
  const field = fieldAt(targetOf(event));
  if (!field || /^insert(Paragraph|LineBreak)$/.test(event.inputType)) return;
  if (!event.inputType.startsWith('format')) {
    willEdit(field, { isSure: true, inserts: event.data ?? '' });
    return;
  }
  report({ kind: 'gap', text: 'Text was formatted in an editor. Only its words are typed.', matters: false }, sight());
}

function onInput(event: Event): void {
  const element = targetOf(event);
  const field = fieldAt(element);
  if (element && isChooser(element)) onChoice(element);
  else if (field) edited(field);
}

function onClipboard(event: ClipboardEvent): void {
  const field = fieldAt(targetOf(event));
  if (field) willEdit(field, { inserts: event.clipboardData?.getData('text/plain') });
  if (!event.clipboardData?.files.length) return;
  report({ kind: 'gap', text: 'A file or a picture was pasted.', matters: true }, sight());
}

const withTarget = (act: (element: Element) => void) => (event: Event) => {
  const element = targetOf(event);
  if (element) act(element);
};

const HANDLERS: { [Type in keyof WindowEventMap]?: (event: WindowEventMap[Type]) => void } = {
  pointerover: withTarget(passOver),
  pointerdown(event) {
    closeMenu();
    forgetKey();
    withTarget(noteChoices)(event);
    onPointerDown(event);
  },
  pointerup(event) {
    onPointerUp(event);
    setTimeout(offerMarks);
    // What the click itself brings up is no hover's doing.
    setTimeout(() => passOver(document.documentElement));
  },
  pointercancel: onPointerCancel,
  mousedown() {},
  mouseup() {},
  click: (event) => event.detail === 0 && onKeyClick(event),
  dblclick: onDoubleClick,
  dragstart: onDragStart,
  dragend: onDragEnd,
  drop: onDrop,
  keydown(event) {
    if (!/^(Alt|Shift)$/.test(event.key)) closeMenu();
    withTarget(noteChoices)(event);
    onKeyDown(event);
  },
  beforeinput: onBeforeInput,
  input: onInput,
  paste: onClipboard,
  cut: onClipboard,
  focusout: endTyping,
  pagehide: endTyping,
  change() {},
};

/** A page's own events count for nothing: only the browser can make one that is trusted. */
function onEvent(event: Event): void {
  if (event.isTrusted) {
    if (!takesEvent(event)) HANDLERS[event.type as keyof WindowEventMap]?.(event as never);
  } else if (/^(input|change)$/.test(event.type)) withTarget(onScriptedChange)(event);
}

const onTraversing = (): void => send('traversed');

const stopped = new AbortController();
const { signal } = stopped;

/** All that Node may ask of the recorder. */
const recorder = {
  tell,
  file: (step: number, index: number) => files.get(step)?.[index],
  /** The events of an input that is in no document never reach the window. */
  watchInput(input: HTMLInputElement): void {
    if (input.isConnected) return;
    input.addEventListener('change', () => onChoice(input), { signal });
    onChoice(input);
  },
  flush: endTyping,
  stop(): void {
    stopped.abort();
    hide();
  },
};

// This world outlives a recording in the user's own browser.
const world = globalThis as { errandRecorder?: typeof recorder };
world.errandRecorder?.stop();
world.errandRecorder = recorder;
keepListening(() => {
  addEventListener(TRAVERSING, onTraversing, { signal });
  for (const type of Object.keys(HANDLERS)) addEventListener(type, onEvent, { capture: true, signal });
});
if (document.readyState === 'loading') addEventListener('DOMContentLoaded', () => beginTrail(), { signal });
else beginTrail();
