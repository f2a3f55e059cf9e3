import type { Extension } from '../../../agent/extension.ts';
import { defineAction } from '../../../core/action.ts';
import { ActionError } from '../../../core/errors.ts';
import { hostMatches } from '../../../core/host-pattern.ts';
import { type Message, message } from '../../../core/message.ts';
import type { RunExtensionHost } from '../../common/extension-host.ts';
import { SEARCH_WEB } from '../declarations.ts';
import { runToolHost } from '../run-tool-host.ts';
import type { ToolSettings } from '../settings.ts';
import { admitted, type ToolHost } from '../tool-host.ts';
import { chooseEngine, type Engine } from './choose-engine.ts';
import { searchWeb } from './search-web.ts';

/** Results that nobody asked for are paid for at every step, so they are fewer. */
const UNASKED_RESULTS = 4;

const search = (
  { settings, env, redact, openSpareBrowser }: ToolHost,
  engine: Engine,
  query: string,
  signal: AbortSignal,
) => searchWeb(engine, query, { seconds: settings.toolTime, env, signal, redact, openBrowser: openSpareBrowser });

export const searchAction = (host: ToolHost, engine: Engine) =>
  defineAction({
    ...SEARCH_WEB,
    effect: 'read',
    offScreen: true,
    async run({ query }, { signal }) {
      const results = await search(host, engine, query, signal);
      return { says: [message('tools/web-results', { results })], value: results };
    },
  });

export function searchHooks(runHost: RunExtensionHost<ToolSettings>): Extension | undefined {
  const { settings, env, reporter, prompts, run } = runHost;
  const { allowHost, searchBefore, strategy } = settings;
  const host = runToolHost(runHost);
  const engine = chooseEngine(settings, env);
  if (engine.kind === 'page' && allowHost.length > 0 && !allowHost.some((one) => hostMatches(one, engine.url))) {
    reporter.notice(
      `Web search is off, as ${new URL(engine.url).host} is not an allowed host. Add it with --allow-host.`,
    );
    return undefined;
  }
  if (searchBefore === 'plan' && strategy !== 'planned' && strategy !== 'auto') {
    reporter.notice(`--search-before plan does nothing under the ${strategy} strategy, which makes no plan.`);
  }

  async function lookUp(query: string): Promise<Message[]> {
    try {
      const results = (await search(host, engine, query, run.signal)).slice(0, UNASKED_RESULTS);
      return results.length > 0 ? [admitted(host, message('tools/web-results', { results }))] : [];
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      reporter.notice(prompts.render(admitted(host, error.advice)));
      return [];
    }
  }

  const looked = new Map<string, Promise<Message[]>>();
  function lookUpOnce(query: string): Promise<Message[]> {
    const found = looked.get(query) ?? lookUp(query);
    looked.set(query, found);
    return found;
  }

  function workAtHand(): string {
    const { plan, history, task } = run;
    return plan.current?.goal ?? [...history.steering.slice(-1), task].join(' ');
  }

  return {
    actions: [searchAction(host, engine)],
    ...(searchBefore === 'plan' && { research: lookUpOnce }),
    ...(searchBefore === 'step' && { prompt: () => ({ recall: () => lookUpOnce(workAtHand()) }) }),
  };
}
