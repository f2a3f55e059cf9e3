import { NO_SCREEN, type Screen } from '../../../core/screen.ts';
import type { BrowserState } from '../browser-state.ts';
import { type Found, type Gathered, gather } from '../gather.ts';
import { toScreen } from '../observe.ts';
import type { Seen } from '../page/look.ts';
import type { PageDocument } from '../page-document.ts';
import type { Tab } from '../tab.ts';

/** The key of the frame element in `outer` through which a document shows, if it does. */
function slotOf(document: PageDocument, outer: PageDocument): number | undefined {
  const { parent } = document;
  return parent && (parent.document === outer ? parent.key : slotOf(parent.document, outer));
}

/** The screens of a recording. A document reports only itself, so the other frames are taken from the latest look. */
export class Scenes {
  latest: Screen = NO_SCREEN;
  readonly #state: BrowserState;
  readonly #gathered = new WeakMap<Tab, Gathered>();

  constructor(state: BrowserState) {
    this.#state = state;
  }

  async look(tab: Tab): Promise<Screen> {
    const gathered = await gather(await tab.main(), { whole: false });
    this.#gathered.set(tab, gathered);
    tab.title = gathered.title;
    this.latest = toScreen(this.#state, tab, gathered);
    return this.latest;
  }

  /** Whether the latest look had this document, and so the frames around it and in it. */
  has(tab: Tab, document: PageDocument): boolean {
    return this.#gathered.get(tab)?.documents.includes(document) ?? false;
  }

  around(tab: Tab, document: PageDocument, { nodes, ...seen }: Seen): Screen {
    const whole = this.has(tab, document) ? this.#gathered.get(tab) : undefined;
    const old = whole?.found ?? [];
    const own = nodes.flatMap((node, index): Found[] =>
      node.frame ? old.filter((one) => slotOf(one.document, document) === node.key) : [{ node, document, index }],
    );
    const isInside = (one: Found) => one.document === document || slotOf(one.document, document) !== undefined;
    const found = old.filter((one) => !isInside(one));
    const at = old.findIndex(isInside);
    found.splice(at < 0 ? found.length : at, 0, ...own);
    const isMain = document.frameId === tab.id;
    if (isMain) tab.title = seen.title;
    this.latest = toScreen(this.#state, tab, {
      silentFrames: 0,
      ...((!isMain && whole) || seen),
      drawings: [],
      found,
      documents: [document],
    });
    return this.latest;
  }
}
