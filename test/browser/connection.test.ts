import { expect, test } from 'vitest';
import { Connection } from '../../src/surfaces/browser/cdp/connection.ts';

// Chromium drops such a command only if the two cross, which a test cannot arrange.
test('a command about a context is given up once that context is gone, so that its run can be freed', async () => {
  const connection = new Connection(() => {});
  const [lost, kept] = ['a', 'b'].map((browserContextId) =>
    connection.root.send('Storage.getCookies', { browserContextId }),
  );
  connection.root.send('Target.disposeBrowserContext', { browserContextId: 'a' });
  connection.receive('{"id":3,"result":{}}');
  await expect(lost).rejects.toThrow('has closed');
  connection.receive('{"id":2,"result":{"cookies":[]}}');
  expect(await kept).toEqual({ cookies: [] });
});
