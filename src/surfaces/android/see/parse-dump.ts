import { parseXml, XmlElement } from '@rgrove/parse-xml';
import type { Bounds } from '../../../core/screen.ts';
import { parseBounds } from './parse-bounds.ts';

/** One node of a `uiautomator` dump. */
export interface View {
  /** The class's name without its package. */
  type: string;
  resourceId: string;
  package: string;
  text: string;
  description: string;
  /** Undefined where the dump is too old to tell a placeholder from text. */
  hint: string | undefined;
  /** The attributes that are `true`, and `disabled`. */
  flags: ReadonlySet<string>;
  bounds: Bounds;
  parent: View | undefined;
  children: View[];
}

export interface Dump {
  xml: string;
  /** Quarter turns. */
  rotation: number;
  roots: View[];
}

const END = '</hierarchy>';
const NOT_IN_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Android writes an emoji as two references, and lets through characters that XML forbids. */
const mendCharacters = (xml: string): string =>
  xml
    .replace(/&#(\d{1,5});/g, (reference, digits: string) => {
      const code = Number(digits);
      return (code < 32 && ![9, 10, 13].includes(code)) || (code >= 0xd800 && code <= 0xffff)
        ? String.fromCharCode(code)
        : reference;
    })
    .replace(NOT_IN_XML, '\ufffd');

function viewsIn(element: XmlElement, parent?: View): View[] {
  return element.children.flatMap((child) => {
    if (!(child instanceof XmlElement)) return [];
    const { attributes } = child;
    const flags = new Set(Object.keys(attributes).filter((name) => attributes[name] === 'true'));
    if (attributes.enabled === 'false') flags.add('disabled');
    const view: View = {
      type: attributes.class?.split('.').at(-1) ?? '',
      resourceId: attributes['resource-id'] ?? '',
      package: attributes.package ?? '',
      text: attributes.text ?? '',
      description: attributes['content-desc'] ?? '',
      hint: attributes.hint,
      flags,
      bounds: parseBounds(attributes.bounds),
      parent,
      children: [],
    };
    view.children = viewsIn(child, view);
    return [view];
  });
}

/** The dump within a command's output. Undefined if there is none, or it is cut short or malformed. */
export function parseDump(output: string): Dump | undefined {
  const [start, end] = [output.indexOf('<hierarchy'), output.lastIndexOf(END)];
  if (start < 0 || end < start) return undefined;
  const xml = output.slice(start, end + END.length);
  try {
    const { root } = parseXml(mendCharacters(xml));
    return root ? { xml, rotation: Number(root.attributes.rotation) || 0, roots: viewsIn(root) } : undefined;
  } catch {
    return undefined;
  }
}

export function* ancestors(view: View): Generator<View> {
  for (let above = view.parent; above; above = above.parent) yield above;
}

/** The view and all below it, in the order of the dump. `enter` can keep the walk out of a descendant. */
export function* subtree(view: View, enter: (view: View) => boolean = () => true): Generator<View> {
  yield view;
  for (const child of view.children) if (enter(child)) yield* subtree(child, enter);
}
