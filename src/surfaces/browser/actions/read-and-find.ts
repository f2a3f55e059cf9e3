import type { Effect } from '../../../core/action.ts';
import { printLine, printSentence } from '../../../core/print-screen.ts';
import { addressActs } from '../../../core/request.ts';
import { hasState, inLines, type ScreenNode } from '../../../core/screen.ts';
import { chunks, MATCH_CONTEXT, MATCHES_SHOWN, PART_LENGTH } from '../../common/text.ts';
import type { BrowserState } from '../browser-state.ts';
import { effect, fault } from '../faults.ts';
import type { Found, Gathered } from '../gather.ts';
import { gatherTab } from '../observe.ts';
import { searchVirtualLists } from '../seek.ts';

const WHOLE = { whole: true, reading: true };
/** A longer address is data in disguise. */
const MAX_ADDRESS = 500;

/** A node as reading text: a control is its name and value. */
function asText({ node }: Found): ScreenNode {
  const name = [node.name, node.value].filter(Boolean).join(': ');
  if (node.role === 'heading') return node;
  return { role: 'text', name: hasState(node, 'checked') ? `${name} ✓` : name, ...(node.join && { join: node.join }) };
}

/** As `asText`, with a link's address behind it, unless that is on the same page or acts, as one with the session's token does. */
function withAddress(found: Found, location: string): ScreenNode {
  const node = asText(found);
  const url = URL.parse(found.node.href ?? '');
  if (!url || !/^(https?|file|mailto|tel):$/.test(url.protocol) || url.href.length > MAX_ADDRESS) return node;
  const isHere = /^#[^/!]/.test(url.hash) && url.href.replace(/#.*/s, '') === location.replace(/#.*/s, '');
  url.username = url.password = '';
  if (isHere || node.name === url.href || addressActs(url.href)) return node;
  const isOwn =
    url.protocol.startsWith('http') && location.startsWith(`${url.origin}/`) && !url.pathname.startsWith('//');
  // In angle brackets, a path would look like a closing tag.
  const address = isOwn ? `(${url.href.slice(url.origin.length)})` : `<${url.href}>`;
  return { ...node, name: `${node.name} ${address}` };
}

/** What a look at the whole page has left out. `reached` is how far into a virtual list a search got. */
function gapsIn(
  { stop, isTooDeep, silentFrames }: Gathered,
  list: { reached?: number | undefined; isUnread?: boolean },
) {
  const gaps = {
    ...(stop && { stoppedAt: stop.text, percent: Math.floor(stop.share * 100) }),
    ...(isTooDeep && { tooDeep: true }),
    ...(silentFrames && { frames: silentFrames }),
    ...(list.reached !== undefined && { listPercent: Math.max(1, Math.floor(list.reached * 100)) }),
    ...(list.isUnread && { list: true }),
  };
  return Object.keys(gaps).length > 0 ? gaps : undefined;
}

const linesOf = (found: Found[]): Found[][] => inLines(found, ({ node }) => node);

function partsOf(lines: string[]): string[] {
  const parts = [''];
  for (const piece of lines.flatMap((line) => chunks(line, PART_LENGTH))) {
    const last = parts.length - 1;
    if (parts[last] && `${parts[last]}${piece}`.length >= PART_LENGTH) parts.push(piece);
    else parts[last] += parts[last] ? `\n${piece}` : piece;
  }
  return parts;
}

const folded = (text: string): string => text.replace(/\s+/g, ' ').toLowerCase();

function matchesIn(found: Found[], text: string): { at: Found; excerpt: string }[] {
  const wanted = folded(text).trim();
  return linesOf(found).flatMap((line) => {
    const whole = printSentence(line.map((one) => ({ ...one.node, ...asText(one) })));
    const index = folded(whole).indexOf(wanted);
    const at = index < 0 ? undefined : (line.find((one) => folded(asText(one).name).includes(wanted)) ?? line[0]);
    return at
      ? { at, excerpt: whole.slice(Math.max(0, index - MATCH_CONTEXT), index + wanted.length + MATCH_CONTEXT) }
      : [];
  });
}

export async function findText(state: BrowserState, text: string, signal: AbortSignal): Promise<Effect> {
  let page = await gatherTab(state, WHOLE, signal);
  let matches = matchesIn(page.found, text);
  const list = matches.length === 0 && page.isVirtual ? await searchVirtualLists(page, text) : undefined;
  if (list?.isFound) {
    page = await gatherTab(state, WHOLE, signal);
    matches = matchesIn(page.found, text);
  }
  const gaps = gapsIn(page, list ?? {});
  // The same search again goes on to the next match.
  const search = `${page.tab.id} ${page.tab.loading.commits} ${text}`;
  const number = search === state.lastFind.search ? (state.lastFind.number % (matches.length || 1)) + 1 : 1;
  state.lastFind = { search, number };
  const match = matches[number - 1];
  if (!match) {
    return { says: [effect('not-found', { text, gaps: page.drawings.length > 0 ? { ...gaps, drawn: true } : gaps })] };
  }
  await match.at.document.call('reveal', match.at.index, text);
  const excerpts = matches.slice(number - 1, number - 1 + MATCHES_SHOWN).map(({ excerpt }) => excerpt);
  return { says: [effect('found', { number, count: matches.length, excerpts, gaps })] };
}

export async function readText(state: BrowserState, part: number, signal: AbortSignal): Promise<Effect> {
  const page = await gatherTab(state, WHOLE, signal);
  const gaps = gapsIn(page, { isUnread: page.isVirtual });
  const parts = partsOf(
    linesOf(page.found).map((line) => printLine(line.map((one) => withAddress(one, page.tab.loading.url)))),
  );
  const text = parts[part - 1];
  if (text === undefined) throw fault('no-part', { parts: parts.length });
  return { says: [effect('read', { text, part, parts: parts.length, cut: Boolean(gaps), gaps })] };
}
