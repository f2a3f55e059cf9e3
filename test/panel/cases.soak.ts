import { afterAll, test } from 'vitest';

import { CASES, CASES_FOLDER, serveCases } from '../cases/serve-cases.ts';
import { playThroughRelay } from './relay-cases.ts';
import { startPanel } from './rig.ts';

const [site, rig] = await Promise.all([serveCases(), startPanel(['--allow-path', CASES_FOLDER, '--max-steps', '100'])]);
afterAll(() => site.close());
await rig.pair();

test.each(CASES)('$id passes through the relay', (one) => playThroughRelay(rig, site, one));
