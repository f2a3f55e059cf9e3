import { z } from 'zod';
import { agentSettings, planSettings, replySettings } from '../agent/settings.ts';
import { SettingCatalog, type SettingValues } from '../config/catalog.ts';
import type { Environment } from '../config/environment.ts';
import { layerSettings } from '../config/layer-settings.ts';
import { type Configuration, loadConfiguration } from '../config/load-configuration.ts';
import { checkValues } from '../config/setting-source.ts';
import type { SettingGroup, SettingsOf } from '../core/setting.ts';
import { grantSettings, sendSettings, storeSettings } from '../extensions/common/settings.ts';
import { EXTENSIONS } from '../extensions/extensions.ts';
import { isEmbedded } from '../models/model-spec.ts';
import { modelSettings } from '../models/settings.ts';
import { pythonSettings } from '../sandbox/settings.ts';
import { androidSettings } from '../surfaces/android/settings.ts';
import { browserSettings } from '../surfaces/browser/settings.ts';
import { desktopSettings } from '../surfaces/desktop/settings.ts';
import { startSettings } from './start-settings.ts';

/** The settings of all that is not one extension's. */
const PARTS = {
  Run: { ...startSettings, ...agentSettings, ...sendSettings },
  Planning: planSettings,
  Data: {},
  Memory: storeSettings,
  Tools: {},
  Prompts: { ...layerSettings, ...replySettings },
  Model: modelSettings,
  Python: pythonSettings,
  Secrets: grantSettings,
  Browser: browserSettings,
  Android: androidSettings,
  Desktop: desktopSettings,
} satisfies Record<SettingGroup, object>;

type Intersection<Union> = (Union extends unknown ? (one: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type Shape = Intersection<(typeof PARTS)[SettingGroup]> & ShapeOf<typeof EXTENSIONS>;
type ShapeOf<List> = List extends readonly [{ settings?: infer Own }, ...infer Rest] ? Own & ShapeOf<Rest> : unknown;

export type Settings = SettingsOf<Shape>;
export type SettingsInput = { [Key in keyof Shape]?: z.input<Shape[Key]> };

/** The settings as `--help` and the reference list them. */
export const SETTING_GROUPS = Object.fromEntries(
  Object.entries(PARTS).map(([group, shape]) => {
    const added = EXTENSIONS.filter((extension) => extension.group === group).map(({ settings }) => settings);
    return [group, Object.assign({}, shape, ...added)];
  }),
) as Record<SettingGroup, Record<string, z.ZodType>>;

const shape = Object.assign({}, ...Object.values(SETTING_GROUPS));

export const settingsSchema = z.object(shape as { [Key in keyof Shape]: Shape[Key] });

export const CATALOG = new SettingCatalog(shape);

/** Checks one source's values. `nameOf` says where a key stood, for errors; paths count from `folder`. */
export const checkSettings = (raw: SettingValues, folder: string, nameOf: (key: string) => string): SettingValues =>
  checkValues(CATALOG, raw, folder, nameOf);

/** An embedded model gets the profile `small`. `ownModel` says that a model object stands in for the setting. */
export const loadSettings = (
  given: SettingValues,
  environment: Environment,
  ownModel = false,
): Configuration<Settings> =>
  loadConfiguration<Settings>(given, environment, ({ model }) =>
    !ownModel && isEmbedded(model) ? 'small' : undefined,
  );
