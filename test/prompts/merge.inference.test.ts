import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../server/rig.ts';

test('the embedded model merges five rules, one of which replaces another, and loses none', async () => {
  const server = await serve(['--model', 'local:HuggingFaceTB/SmolLM2-360M-Instruct']);
  onTestFinished(() => server.stop());
  const propose = (rule) => server.call('POST', '/rules/propose', { rule });
  const kept = ['Keep every receipt.', 'Never book a hotel without breakfast.', 'Sign emails as Ann.'];
  for (const rule of ['Give distances in miles.', ...kept, 'Give distances in kilometres.']) {
    const { status, body: proposal } = await propose(rule);
    expect([rule, status]).toEqual([rule, 200]);
    await server.call('POST', '/rules/accept', { proposal });
  }
  const saved = readFileSync(join(server.home, 'behaviour.md'), 'utf8');
  expect(saved).toBe(['Give distances in kilometres.', ...kept].map((rule) => `- ${rule}\n`).join(''));

  // This model takes it for a replacement. Whether or not one does, the rule about breakfast must not go.
  const { body } = await propose('Never book a hotel without parking.');
  expect(body.after ?? JSON.stringify(body)).toContain('without breakfast');
});
