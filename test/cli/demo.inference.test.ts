import { expect, test } from 'vitest';
import { errand } from '../support/cli.ts';

test('the small embedded model does the whole demo task', async () => {
  const { code, stdout, stderr } = await errand(['demo', '--model', 'local:HuggingFaceTB/SmolLM2-360M-Instruct']);
  expect(stdout, stderr).toContain(
    'Done, and checked on the page, which holds [{"name":"Maya Lind","bike":"Tandem","helmet":true}]',
  );
  expect(code).toBe(0);
});
