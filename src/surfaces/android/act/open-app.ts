import { escapeArg } from '@yume-chan/adb';
import { nearest } from '../../../util/nearest.ts';
import { shorten } from '../../../util/text.ts';
import { fault } from '../faults.ts';
import type { Phone } from '../phone.ts';
import type { Snapshot } from '../see/snapshot.ts';
import { tapPoint } from './aim.ts';
import { appKey, appWord, matchApps } from './app-names.ts';
import { tap } from './gestures.ts';
import { pressKeys } from './keys.ts';
import { scrollThrough, swipeBox, swipeIn } from './scrolling.ts';

const LAUNCHER_INTENT = '-a android.intent.action.MAIN -c android.intent.category.LAUNCHER';
/** As the launcher does it: a new task, or the app's existing one brought forward. */
const LAUNCH_FLAGS = '0x10200000';
const COMPONENT = /^\s*(([\w.]+)\/[\w.$]+)\s*$/gm;
const DRAWER_SWIPES = 6;
const APPS_SHOWN = 40;

/** Each app's package, with its launcher activity where the device tells it. */
async function listApps(phone: Phone): Promise<Map<string, string | undefined>> {
  const { stdout } = await phone.query(`cmd package query-activities --brief ${LAUNCHER_INTENT}`);
  const activities = [...stdout.matchAll(COMPONENT)].reverse();
  if (activities.length) return new Map(activities.map(([, component, name = '']) => [name, component]));
  const packages = (await phone.query('pm list packages')).stdout.matchAll(/^package:([\w.]+)/gm);
  return new Map([...packages].map(([, name = '']) => [name, undefined]));
}

async function start(phone: Phone, app: string, listed: string | undefined): Promise<void> {
  const resolve = async () =>
    (await phone.query(`cmd package resolve-activity --brief ${LAUNCHER_INTENT} ${app}`)).stdout;
  const component = listed ?? [...(await resolve()).matchAll(COMPONENT)][0]?.[1];
  const target = component ? `-n ${escapeArg(component)}` : `-p ${app}`;
  const { stdout, stderr, code } = await phone.send(`am start -W ${LAUNCHER_INTENT} -f ${LAUNCH_FLAGS} ${target}`);
  if (code !== 0 || /^Error|Exception/m.test(`${stdout}\n${stderr}`)) {
    throw fault('start-failed', { app, output: shorten((stderr || stdout).trim(), 200) });
  }
}

/** The home screen, then the list of all apps. */
async function* launcherScreens(phone: Phone): AsyncGenerator<Snapshot> {
  await pressKeys(phone, 'HOME');
  const home = await phone.look();
  yield home;
  await swipeIn(phone, swipeBox(home, undefined), 'down', { fling: true });
  const drawer = await phone.look();
  yield drawer;
  yield* scrollThrough(phone, drawer, 'down', { limit: DRAWER_SWIPES });
}

/** Only the launcher knows the apps' labels. False if it shows none with this name. */
async function tapIcon(phone: Phone, name: string): Promise<boolean> {
  for await (const snapshot of launcherScreens(phone)) {
    const icon = snapshot.entries.find(
      ({ control, node }) => control && !node.editable && appKey(control.title) === appKey(name),
    );
    const point = icon && tapPoint(icon, snapshot);
    if (point) {
      await tap(phone, point);
      return true;
    }
  }
  await pressKeys(phone, 'HOME');
  return false;
}

export async function openApp(phone: Phone, name: string): Promise<void> {
  const apps = await listApps(phone);
  const matches = matchApps(name, [...apps.keys()]).sort();
  const [app] = matches;
  if (app && matches.length === 1) return start(phone, app, apps.get(app));
  if (app) throw fault('several-apps', { name, apps: matches.slice(0, APPS_SHOWN) });
  if (appKey(name) && (await tapIcon(phone, name))) return;
  const names = [...new Set([...apps.keys()].map(appWord))].sort();
  const vars = { name, match: nearest(name, names), apps: names.slice(0, APPS_SHOWN), more: names.length > APPS_SHOWN };
  throw fault('no-such-app', vars);
}
