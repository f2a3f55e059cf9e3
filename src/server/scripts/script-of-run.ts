import { join } from 'node:path';
import { runFolder } from '../../runs/journal.ts';
import { exportRun } from '../../scripts/export/export-run.ts';
import { readText } from '../../util/files.ts';
import { isFile } from '../../util/paths.ts';
import { journalOf } from '../recorded.ts';
import { Refusal } from '../refusal.ts';
import { type Asked, askedLike } from '../run-settings.ts';
import type { Services } from '../services.ts';

/** A script says where it starts, and is no part of its run's conversation or experiment. */
const NOT_KEPT = ['url', 'surface', 'viewport', 'session', 'experiment', 'subject', 'strategy', 'verify', 'like'];

/** A reminder of flags, for all of which the settings that are saved beside the script stand in. */
const REMINDER = /^# Recorded with (--(as|schema|out|collect|row-schema)(, |\.))+\n/m;

/** A run as a script, with the settings to play it with. `names` make parameters of its values. */
export function scriptOfRun(services: Services, run: string, names: Record<string, string> = {}) {
  const { home, runs } = services;
  if (runs.stateOf(run).phase !== 'ended') throw new Refusal(409, 'This run is still under way.');
  const mended = join(runFolder(home, run), 'mended.py');
  const source = isFile(mended) ? readText(mended) : exportRun(journalOf(home, run), names);
  const chosen = Object.entries(askedLike(services, run).settings).filter(([key]) => !NOT_KEPT.includes(key));
  const { model, ...settings }: Asked = Object.fromEntries(chosen);
  // The server's model may be another by the time that the script needs one.
  const isOwn = model !== services.resources.configure(services.defaults).settings.model;
  return { source: source.replace(REMINDER, ''), settings: { ...settings, ...(isOwn && { model }) } };
}
