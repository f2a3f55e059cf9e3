import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { type Action, defineAction, type Effect } from '../../../core/action.ts';
import { printLine } from '../../../core/print-screen.ts';
import { hasState, inLines, type Screen, type ScreenNode } from '../../../core/screen.ts';
import { effect, fault } from '../faults.ts';
import type { Found } from '../gather.ts';
import { gatherTab } from '../observe.ts';
import { perform } from '../perform.ts';
import type { Workspace } from '../workspace.ts';

const PART_LENGTH = 6000;
const MAX_WAIT_SECONDS = 60;
const SHOWN_MATCHES = 5;
const EXCERPT = 60;
const VIRTUAL_SEARCH_MS = 8000;

const hasMore = (screen: Screen): boolean =>
  Boolean(screen.above || screen.below || screen.cut) || screen.nodes.some((node) => hasState(node, 'scrollable'));

/** A node as reading text: a control is its name and value. */
function asText({ node }: Found): ScreenNode {
  const name = [node.name, node.value].filter(Boolean).join(': ');
  if (node.role === 'heading') return node;
  return { role: 'text', name: hasState(node, 'checked') ? `${name} ✓` : name, ...(node.join && { join: node.join }) };
}

const linesOf = (found: Found[]): Found[][] => inLines(found, ({ node }) => node);

function partsOf(lines: string[]): string[] {
  const parts = [''];
  for (const piece of lines.flatMap((line) => line.match(new RegExp(`.{1,${PART_LENGTH}}`, 'gsu')) ?? [])) {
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
    return at ? { at, excerpt: whole.slice(Math.max(0, index - EXCERPT), index + wanted.length + EXCERPT) } : [];
  });
}

/** The calls that look further than the screen, and `wait`. */
export function readingActions(workspace: () => Workspace): Action[] {
  let lastFind = { search: '', number: 0 };

  async function find(text: string, signal: AbortSignal): Promise<Effect> {
    let page = await gatherTab(workspace(), true, signal);
    let matches = matchesIn(page.found, text);
    for (const document of matches.length ? [] : page.documents) {
      if (!(await document.callWithin(VIRTUAL_SEARCH_MS, 'searchVirtualLists', text, VIRTUAL_SEARCH_MS))) continue;
      page = await gatherTab(workspace(), true, signal);
      matches = matchesIn(page.found, text);
      break;
    }
    // The same search again goes on to the next match.
    const search = `${page.tab.id} ${page.tab.loading.commits} ${text}`;
    const number = search === lastFind.search ? (lastFind.number % (matches.length || 1)) + 1 : 1;
    lastFind = { search, number };
    const match = matches[number - 1];
    if (!match) return { says: [effect('not-found', { text })] };
    await match.at.document.call('reveal', match.at.index, text);
    const excerpts = matches.slice(number - 1, number - 1 + SHOWN_MATCHES).map(({ excerpt }) => excerpt);
    return { says: [effect('found', { number, count: matches.length, excerpts })] };
  }

  return [
    defineAction({
      name: 'find',
      does: 'search',
      args: z.object({ text: z.string().trim().min(1) }),
      effect: 'read',
      offered: hasMore,
      run: ({ text }, { signal }) => perform(workspace(), signal, () => find(text, signal)),
    }),
    defineAction({
      name: 'read',
      does: 'report',
      args: z.object({ part: z.number().int().positive().default(1) }),
      effect: 'read',
      offered: hasMore,
      async run({ part }, { signal }) {
        const { found, unvisited } = await gatherTab(workspace(), true, signal);
        const parts = partsOf(linesOf(found).map((line) => printLine(line.map(asText))));
        const text = parts[part - 1];
        if (text === undefined) throw fault('no-part', { parts: parts.length });
        return { says: [effect('read', { text, part, parts: parts.length, cut: unvisited > 0 })] };
      },
    }),
    defineAction({
      name: 'wait',
      does: 'wait',
      args: z.object({ seconds: z.number().min(0).max(MAX_WAIT_SECONDS) }),
      effect: 'read',
      async run({ seconds }, { signal }) {
        const before = workspace().tabs.current?.loading.commits;
        await sleep(seconds * 1000, undefined, { signal });
        return perform(workspace(), signal, async (tab) => ({ navigated: tab.loading.commits !== before }));
      },
    }),
  ];
}
