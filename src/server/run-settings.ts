import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { commonHosts } from '../core/host-pattern.ts';
import { loadSchema } from '../extensions/data/load-schema.ts';
import { parseSpec } from '../models/model-spec.ts';
import { mergeOptions, type RunOptions } from '../runtime/options.ts';
import { prepareRun } from '../runtime/prepare-run.ts';
import { digest } from '../util/digest.ts';
import { writeAtomically } from '../util/files.ts';
import { isFile } from '../util/paths.ts';
import { optionsLike } from './earlier-settings.ts';
import { Refusal } from './refusal.ts';
import { runId, runSettings } from './schemas.ts';
import { optionsFor, type Services } from './services.ts';

export const askedRun = z.object({
  ...runSettings,
  like: runId.optional().describe('a run from which to take the settings that a request cannot give'),
});

/** What a form, a script or a batch has chosen. All else is as the server has it. */
export type Asked = z.output<typeof askedRun>;

/** A profile that was given by its path cannot be asked for, and so comes only with `like`. */
const isAskable = (key: string, value: unknown): boolean =>
  Object.hasOwn(runSettings, key) && (key !== 'profile' || runSettings.profile.safeParse(value).success);

/** A journal keeps a schema's path and not a schema, so one that is given whole becomes a file. */
function schemaFile(home: string, schema: object | undefined, option: string): string | undefined {
  if (!schema) return undefined;
  loadSchema(schema, option);
  const path = join(home, 'schemas', `${digest(schema).slice(0, 20)}.json`);
  if (!isFile(path)) writeAtomically(path, JSON.stringify(schema));
  return path;
}

const isWithin = (hosts: string[], allowed: string[]): boolean =>
  hosts.every((host) => commonHosts(allowed, [host]).includes(host));

/** A request may narrow the hosts. Those that it alone names get no secrets by that. */
function hostOptions({ resources, defaults }: Services, asked: string[] = [], earlier: RunOptions): RunOptions {
  if (asked.length === 0) return {};
  const own = resources.configure(defaults).settings.allowHost;
  if (!isWithin(asked, own)) {
    throw new Refusal(400, `The server allows only ${own.join(', ')}. A run cannot be given other hosts.`);
  }
  const granted = own.length > 0 ? own : [earlier.allowHost ?? []].flat();
  return { allowHost: asked, ...(!(granted.length > 0 && isWithin(asked, granted)) && { grantHosts: false }) };
}

/** The one way from what was asked to a run's options: for a form's preview, a task, a script and a batch's rows. */
export function optionsOf(services: Services, { like, schema, rowSchema, allowHost, ...asked }: Asked): RunOptions {
  const earlier = like ? optionsLike(services, like) : {};
  const carried = Object.fromEntries(Object.entries(earlier).filter(([key, value]) => !isAskable(key, value)));
  const files = {
    schema: schemaFile(services.home, schema, 'schema'),
    rowSchema: schemaFile(services.home, rowSchema, 'rowSchema'),
  };
  // One model's address and price are not another's.
  if (asked.model !== undefined && asked.model !== earlier.model) {
    for (const key of ['baseUrl', 'price', 'contextWindow']) delete carried[key];
  }
  const own = mergeOptions<RunOptions>(carried, { ...asked, ...files, ...hostOptions(services, allowHost, earlier) });
  const options = optionsFor(services, own);
  if (asked.surface && !asked.surface.includes('browser')) options.url = asked.url;
  return options;
}

/** What can be told at once is refused at once. */
export async function checkOptions(
  { resources }: Services,
  options: RunOptions,
  script?: { heal: boolean },
): Promise<void> {
  const setup = resources.configure(options);
  const { model, experiment, subject } = setup.settings;
  parseSpec(model);
  if (experiment && !subject) {
    const text = 'is needed in an experiment: it says who the run is for, which decides its variant';
    throw new Refusal(400, `"subject" ${text}.`, [{ field: 'subject', text }]);
  }
  await prepareRun(resources, setup, { script });
}

/** Settings in the form in which a request gives them. */
function asAsked(settings: object): Asked {
  const entries = Object.entries(settings).flatMap(([key, value]) => {
    if (!Object.hasOwn(runSettings, key) || value === undefined) return [];
    return [[key, key === 'schema' || key === 'rowSchema' ? loadSchema(value, key).json : value]];
  });
  return Object.fromEntries(entries);
}

/** What a run would get. `overruled` names what was asked for and is decided otherwise, as by an experiment. */
export function settingsInForce(services: Services, asked: Asked): { settings: Asked; overruled: string[] } {
  const { settings: all } = services.resources.configure(optionsOf(services, asked));
  const settings = asAsked({ ...all, collect: all.collect ?? Boolean(all.out ?? all.rowSchema) });
  const overruled = Object.entries(asked).filter(
    ([key, value]) =>
      !['like', 'schema', 'rowSchema', 'allowHost'].includes(key) &&
      !isDeepStrictEqual(value, settings[key as keyof Asked]),
  );
  return { settings, overruled: overruled.map(([key]) => key) };
}

/** What to ask for to have a run's settings again. `others` names those that come with `like`. */
export function askedLike(services: Services, run: string): { settings: Asked; others: string[] } {
  const earlier = optionsLike(services, run);
  const usual: Record<string, unknown> = services.resources.configure(services.defaults).settings;
  const others = Object.entries(earlier).flatMap(([key, value]) =>
    isAskable(key, value) || value === undefined || isDeepStrictEqual(value, usual[key]) ? [] : key,
  );
  const settings = asAsked(Object.fromEntries(Object.entries(earlier).filter(([key, value]) => isAskable(key, value))));
  return { settings: { ...settings, like: run }, others: others.filter((key) => key !== 'grantHosts') };
}
