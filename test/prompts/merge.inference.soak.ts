import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';

const MODEL = ['--model', 'local:HuggingFaceTB/SmolLM2-360M-Instruct'];

test('the embedded model merges five rules, one of which replaces another, or is refused, and loses none', async () => {
  const env = { ERRAND_HOME: tempDir() };
  const saved = () => readFileSync(join(env.ERRAND_HOME, 'behaviour.md'), 'utf8');
  const kept = ['Keep every receipt.', 'Never book a hotel without breakfast.', 'Sign emails as Ann.'];
  const [old, latest] = ['Give distances in miles.', 'Give distances in kilometres.'];
  for (const rule of [old, ...kept, latest]) {
    const { code, stderr } = await errand(['behaviour', 'add', rule, ...MODEL], { env });
    if (code === 0) continue;
    expect(stderr).toContain('The merge is refused, and nothing has changed');
    expect(saved()).not.toContain(rule);
    await errand(['behaviour', 'add', rule, ...(rule === latest ? ['--replace', 'miles'] : ['--as-is'])], { env });
  }
  expect(saved()).toBe([latest, ...kept].map((rule) => `- ${rule}\n`).join(''));
});
