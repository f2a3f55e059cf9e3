import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.ts';

const read = (name) => readFileSync(join(ROOT, 'dist', name), 'utf8');

test('every package whose code is in the build has its licence there', () => {
  const scripts = readdirSync(join(ROOT, 'dist')).filter((name) => name.endsWith('.js'));
  const regions = scripts.flatMap((name) => [...read(name).matchAll(/#region .*node_modules\/((?:@[^/]+\/)?[^/]+)/g)]);
  const bundled = new Set(regions.map(([, name]) => name));
  expect(bundled).toContain('zod');
  for (const name of bundled) expect(read('licenses.md')).toMatch(new RegExp(`^## ${name} [\\d.]+\\n\\n.`, 'm'));
});
