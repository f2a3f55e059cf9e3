import type { CallResult } from '../../agent/call-result.ts';
import type { EvidenceRecord } from '../../agent/evidence-record.ts';
import { buttonAfter } from '../../core/find-control.ts';
import { isSearch } from '../../core/is-search.ts';
import { addressActs, wasSentTo } from '../../core/request.ts';
import { spacedWords } from '../../util/text.ts';

const OPENS_WITH_ACT =
  /^ (add|delete|remove|trash|toggle|mark|vote|like|(un)?(follow|subscribe|star|watch)|approve|accept|reject|archive|close|reopen|clear|(dis|en)able|publish|duplicate|cancel|confirm|(de)?activate|restore|revert|reset|buy|pay|send|(log|sign) ?(out|off)|token) /;
const PAGE_NUMBER = /^(p|pg|page|paged|offset|start)$/i;

/** The same for all the pages of a list. */
function listOf(address: string): string {
  const url = new URL(address);
  for (const [name, value] of [...url.searchParams]) {
    if (PAGE_NUMBER.test(name) && /^\d+$/.test(value)) url.searchParams.delete(name);
  }
  url.searchParams.sort();
  return url.href;
}

/** Tells which addresses can be loaded again with nothing done twice: those where the run has only been reading. */
export class SafeAddresses {
  /** A form's own answer, and where a control led that says that it acts: some sites act on a plain link. */
  private readonly acted = new Set<string>();
  private readonly searched = new Set<string>();
  private readonly evidence: EvidenceRecord;

  constructor(evidence: EvidenceRecord) {
    this.evidence = evidence;
  }

  note({ bound, screen, after, sent }: CallResult): void {
    const control = bound?.targets.get('id');
    if (!control || !after || after.location === screen.location) return;
    const isAnswer = sent.some(({ method, url }) => method !== 'GET' && url === after.location);
    const button = control.editable ? buttonAfter(control, screen) : undefined;
    if (isSearch(control) || (button && isSearch(button))) this.searched.add(after.location);
    // A page that was known before, or that a POST redirected to, is where the act ended and not the act itself.
    const isNew = !this.evidence.sights.some(({ url, printed }) => url === after.location && printed !== after);
    const isActingLink = sent.every(({ method }) => method === 'GET') && OPENS_WITH_ACT.test(spacedWords(control.name));
    if (isNew && (isAnswer || isActingLink)) this.acted.add(after.location);
  }

  /** The latest last. */
  get visited(): string[] {
    const all = this.evidence.sights.map(({ url }) => url).reverse();
    return [...new Set(all)].filter((url) => this.isHarmless(url)).reverse();
  }

  /** A page that was visited, or another page of the same list. */
  has(address: string): boolean {
    return this.isHarmless(address) && this.visited.some((url) => listOf(url) === listOf(address));
  }

  private isHarmless(address: string): boolean {
    const url = URL.parse(address);
    if (!url || !/^(https?|file):$/.test(url.protocol) || addressActs(address) || this.acted.has(address)) return false;
    if (this.searched.has(address)) return true;
    // Of a path, only the end names an act. A title in it, as in /posts/how-to-pay-rent, does not.
    const names = [...url.pathname.split('/').filter(Boolean).slice(-2), ...[...url.searchParams].flat()];
    const namesAct = names.some((name) => OPENS_WITH_ACT.test(spacedWords(name)));
    return !namesAct && !wasSentTo(address, this.evidence.requests);
  }
}
