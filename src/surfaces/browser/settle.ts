import { ActionError } from '../../core/errors.ts';
import { ignore, ProtocolError } from './cdp/connection.ts';
import { DialogOpened, fault } from './faults.ts';
import type { Settled } from './page/settle.ts';
import type { PageDocument } from './page-document.ts';
import type { Tab } from './tab.ts';
import { until } from './until.ts';

export const NAVIGATION_MS = 30_000;
const SETTLE_MS = 8000;
const FRAME_SETTLE_MS = 5000;
const PARTS_MS = 3000;
const HOLD_ROUND_MS = 1000;
/** A page that redirects by script is followed this many times. */
const MAX_ROUNDS = 8;

/** Waits for a navigation under way to bring its page. Returns whether there was one. */
export async function awaitNavigation(tab: Tab, signal?: AbortSignal): Promise<boolean> {
  if (!tab.loading.isNavigating || !tab.isLive) return false;
  if (await tab.holds.until(() => !tab.loading.isNavigating || !tab.isLive, NAVIGATION_MS, signal)) return true;
  tab.stopLoading();
  throw fault('no-answer', { seconds: NAVIGATION_MS / 1000 });
}

/** A document that goes away, or is stopped by a dialog, has nothing more to wait for. */
function unlessGone(error: unknown): undefined {
  if (error instanceof ProtocolError || error instanceof DialogOpened) return undefined;
  throw error;
}

function settleFrame(document: PageDocument, ms: number): Promise<Settled | undefined> {
  const isMain = document.frameId === document.tab.id;
  return document
    .callWithin(ms, 'settle', ms)
    .catch((error) => (error instanceof ActionError && !isMain ? undefined : unlessGone(error)));
}

/**
 * Waits for all that an action started in a tab. `before` are the documents that were there when it began, and
 * `watched` those of them that were told of it.
 */
export async function settleTab(
  tab: Tab,
  before: Set<PageDocument>,
  watched: PageDocument[],
  signal?: AbortSignal,
): Promise<Settled> {
  const outcome: Settled = { isBusy: false, copied: false, downloads: false };
  const settled = new Set<PageDocument>();
  const fresh = (): PageDocument[] =>
    [...tab.documents.values()].filter((one) => !before.has(one) && !settled.has(one));
  let deadline = performance.now() + SETTLE_MS;
  for (let round = 0; round < MAX_ROUNDS && tab.isLive && performance.now() < deadline; round++) {
    const began = performance.now();
    if (await awaitNavigation(tab, signal)) deadline = performance.now() + SETTLE_MS;
    const main = await tab.main().catch(unlessGone);
    if (!main) continue;
    const left = Math.round(deadline - performance.now());
    const documents = [...new Set([main, ...watched, ...fresh()])].filter((document) => document.isCurrent);
    const results = await Promise.all(
      documents.map((document) => settleFrame(document, document === main ? left : Math.min(left, FRAME_SETTLE_MS))),
    );
    for (const document of documents) settled.add(document);
    outcome.isBusy = results[0]?.isBusy ?? false;
    outcome.copied ||= results.some((result) => result?.copied);
    outcome.refusal ??= results.find((result) => result?.refusal)?.refusal;
    outcome.downloads ||= results.some((result) => result?.downloads);
    if (tab.holds.lastAt > began) {
      // What follows from the request is still to come, so this round does not count.
      await until(() => !tab.holds.isHolding, HOLD_ROUND_MS, signal);
      deadline = performance.now() + SETTLE_MS;
      round--;
      continue;
    }
    const { loading } = tab;
    const hadParts = loading.parts.size > 0;
    await until(() => !loading.parts.size || loading.isNavigating || !tab.isLive, PARTS_MS, signal);
    loading.parts.clear();
    // Adverts can add frames and code without end. Code that loads more code is common, so it gets more rounds.
    const hasMore = (round < 4 && hadParts) || (round < 2 && fresh().length > 0);
    if (!hasMore && !loading.isNavigating && main.isCurrent) break;
  }
  if (tab.isLive) for (const document of settled) document.call('end').catch(ignore);
  return outcome;
}
