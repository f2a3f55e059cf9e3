import { grantedHosts } from '../extensions/common/settings.ts';
import type { Settings } from './settings.ts';

const SCRIPTERS_HTTP = 'http';

/** The calls that these settings leave of no use. No prompt lists them, and `offered()` is false for them. */
export function switchedOff(settings: Settings): string[] {
  return [
    ...settings.without,
    ...(settings.allowPath.length === 0 ? ['upload', 'open_file'] : []),
    ...(grantedHosts(settings).length === 0 ? [SCRIPTERS_HTTP] : []),
  ];
}
