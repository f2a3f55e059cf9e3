import { accessSync, constants, mkdirSync, statfsSync } from 'node:fs';
import type { Command } from 'commander';
import { errorText, explainFileError } from '../../core/errors.ts';
import { describeModels } from '../../models/describe-models.ts';
import { loadEngine } from '../../models/embedded/engine.ts';
import { isEmbedded } from '../../models/model-spec.ts';
import { openPrompts } from '../../runtime/open-prompts.ts';
import { ensureBrowser } from '../../surfaces/browser/install-browser.ts';
import { loadLibsql } from '../../util/libsql.ts';
import { packageVersion } from '../../util/package-root.ts';
import { type Context, withContext } from '../context.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';

interface Finding {
  ok: boolean;
  text: string;
  /** In place of `ok` or `missing`. */
  label?: string;
}

const fine = (text: string): Finding => ({ ok: true, text });

function checkFolder(folder: string): Finding {
  mkdirSync(folder, { recursive: true });
  accessSync(folder, constants.W_OK);
  const { bavail, bsize } = statfsSync(folder);
  const free = bavail * bsize;
  return { ok: free > 1e8, text: `${folder}: ${(free / 1e9).toFixed(1)} GB free` };
}

const CHECKS: Record<string, (context: Context, mayCall: boolean) => Promise<Finding[]>> = {
  folders: async ({ resources: { environment } }) =>
    [environment.places.home, environment.places.cache].map(checkFolder),
  async storage() {
    loadLibsql();
    return [fine('libSQL loads')];
  },
  async prompts({ resources, setup }) {
    const prompts = await openPrompts(resources, setup);
    return [fine(`version ${prompts.version()}, from ${setup.layers.map(({ name }) => name).join(', ')}`)];
  },
  async model({ resources, setup }, mayCall) {
    const { places, env, reporter } = resources.environment;
    const { model } = setup.settings;
    if (mayCall && !isEmbedded(model)) return (await import('../try-model.ts')).tryModel(resources, setup);
    const lines = await describeModels(setup.settings, { cache: places.cache, env, reporter });
    const offer = isEmbedded(model) ? [] : [`No call was made. To make a small one: errand doctor --model ${model}`];
    return [...lines, ...offer].map(fine);
  },
  async browser({ errand }) {
    const workspace = await errand.open({ surface: 'browser' });
    const agent = String(await workspace.evaluate('navigator.userAgent').finally(() => workspace.close()));
    return [fine(`starts and answers: ${/\w*(Edg|Chrome)\/\d+/.exec(agent)?.[0] ?? agent}`)];
  },
  android: async ({ setup }) =>
    (await import('../../surfaces/android/diagnose-android.ts')).diagnoseAndroid(setup.settings),
  desktop: async ({ setup }) =>
    (await import('../../surfaces/desktop/diagnose-desktop.ts')).diagnoseDesktop(setup.settings),
};

async function diagnose(context: Context, mayCall: boolean): Promise<void> {
  print(`Errand ${packageVersion()} on Node ${process.versions.node}, ${process.platform} ${process.arch}`);
  const needed = ['folders', 'storage', 'prompts', 'model', ...context.setup.settings.surface.split(',')];
  for (const [area, check] of Object.entries(CHECKS)) {
    const findings: Finding[] = await check(context, mayCall).catch((error) => [
      { ok: false, text: errorText(explainFileError(error)) },
    ]);
    print(`\n${area}${needed.includes(area) ? '' : ` (only for --surface ${area})`}`);
    for (const { ok, text, label = ok ? 'ok' : 'missing' } of findings) print(`  ${label.padEnd(7)}  ${text}`);
    if (needed.includes(area) && findings.some(({ ok }) => !ok)) process.exitCode = EXIT.badInput;
  }
}

export function define(command: Command): void {
  addSettingFlags(command, 'surface', 'model', 'models', 'browser', 'cdp', 'device', 'profile', 'prompts');
  addSettingFlags(
    command,
    'baseUrl',
    'apiKey',
    'reasoning',
    'temperature',
    'maxOutputTokens',
    'contextWindow',
    'modelTimeout',
    'price',
  )
    .option('--install-browser', 'only find a browser, or install one if there is none')
    .option('--install-engine', 'only fetch llama.cpp, which runs the embedded model, if it is not there yet')
    .action(({ installBrowser, installEngine, model }) =>
      withContext(command, (context) => {
        const { setup, resources, terminal } = context;
        const host = { cache: resources.environment.places.cache, env: process.env, reporter: terminal };
        if (installEngine) return loadEngine({ ...host, signal: context.signal }, true);
        // Only the flag asks for a paid call: a model in the settings does not.
        return installBrowser ? ensureBrowser(setup.settings, host) : diagnose(context, model !== undefined);
      }),
    );
}
