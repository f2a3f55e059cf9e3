import { createErrand } from 'errand-agent';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { cleanEnv, tempDir } from '../support/cli.ts';

const PAGE = '<h1>Brass lamp</h1><div style="height: 3000px"></div><p>Price: 49.50</p><p>Maker: Heron Works</p>';

test('the small embedded model extracts typed values from beyond the view', async () => {
  const errand = createErrand({ cwd: tempDir(), env: cleanEnv(), model: 'local:HuggingFaceTB/SmolLM2-360M-Instruct' });
  onTestFinished(() => errand.close());
  const { extract } = await errand.open({ url: `data:text/html,${encodeURIComponent(PAGE)}` });
  const found = await extract('The price and the maker', z.object({ price: z.number(), maker: z.string() }));
  expect(found).toMatchObject({ data: { price: 49.5, maker: 'Heron Works' }, unverified: [] });
});
