import type { Effect } from '../../../core/action.ts';
import { printLine } from '../../../core/print-screen.ts';
import { hasState, inLines, type ScreenNode } from '../../../core/screen.ts';
import { chunks, MATCH_CONTEXT, MATCHES_SHOWN, PART_LENGTH } from '../../common/text.ts';
import type { BrowserState } from '../browser-state.ts';
import { effect, fault } from '../faults.ts';
import type { Found } from '../gather.ts';
import { gatherTab } from '../observe.ts';

const VIRTUAL_SEARCH_MS = 8000;

/** A node as reading text: a control is its name and value. */
function asText({ node }: Found): ScreenNode {
  const name = [node.name, node.value].filter(Boolean).join(': ');
  if (node.role === 'heading') return node;
  return { role: 'text', name: hasState(node, 'checked') ? `${name} ✓` : name, ...(node.join && { join: node.join }) };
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
    const whole = line.map((one) => asText(one).name).join(' ');
    const index = folded(whole).indexOf(wanted);
    const at = index < 0 ? undefined : (line.find((one) => folded(asText(one).name).includes(wanted)) ?? line[0]);
    return at
      ? { at, excerpt: whole.slice(Math.max(0, index - MATCH_CONTEXT), index + wanted.length + MATCH_CONTEXT) }
      : [];
  });
}

export async function findText(state: BrowserState, text: string, signal: AbortSignal): Promise<Effect> {
  let page = await gatherTab(state, true, signal);
  let matches = matchesIn(page.found, text);
  for (const document of matches.length ? [] : page.documents) {
    if (!(await document.callWithin(VIRTUAL_SEARCH_MS, 'searchVirtualLists', text, VIRTUAL_SEARCH_MS))) continue;
    page = await gatherTab(state, true, signal);
    matches = matchesIn(page.found, text);
    break;
  }
  // The same search again goes on to the next match.
  const search = `${page.tab.id} ${page.tab.loading.commits} ${text}`;
  const number = search === state.lastFind.search ? (state.lastFind.number % (matches.length || 1)) + 1 : 1;
  state.lastFind = { search, number };
  const match = matches[number - 1];
  if (!match) return { says: [effect('not-found', { text })] };
  await match.at.document.call('reveal', match.at.index, text);
  const excerpts = matches.slice(number - 1, number - 1 + MATCHES_SHOWN).map(({ excerpt }) => excerpt);
  return { says: [effect('found', { number, count: matches.length, excerpts })] };
}

export async function readText(state: BrowserState, part: number, signal: AbortSignal): Promise<Effect> {
  const { found, unvisited } = await gatherTab(state, true, signal);
  const parts = partsOf(linesOf(found).map((line) => printLine(line.map(asText))));
  const text = parts[part - 1];
  if (text === undefined) throw fault('no-part', { parts: parts.length });
  return { says: [effect('read', { text, part, parts: parts.length, cut: unvisited > 0 })] };
}
