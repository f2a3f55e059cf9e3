import { expect, test } from 'vitest';
import { errand } from '../support/cli.ts';

test('the small embedded model does the demo task over several pages, and shows its evidence', async () => {
  // Were this fallback used or even checked, its missing key would end the demo.
  const env = { ERRAND_FALLBACK_MODEL: 'anthropic:any' };
  const { code, stdout, stderr } = await errand(['demo', '--model', 'local:HuggingFaceTB/SmolLM2-360M-Instruct'], {
    env,
  });
  expect(stdout, stderr).toContain(
    'Maya Lindqvist (Cargo, Friday), Omar Said (City, Saturday), Maya Lind (Tandem, Sunday)',
  );
  expect(stderr).toContain('Looked at Reservations');
  expect(stderr).toMatch(/Sent in step \d: POST \S+\/reservations\/2\/edit, status 303/);
  expect(stderr).toMatch(/Seen in step \d .*Bike Tandem/);
  expect(code).toBe(0);
});
