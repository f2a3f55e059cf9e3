import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { agentRig, press } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';

const rig = agentRig({
  '/': `<body style="background: #00f; color: #fff"><a href="/report" style="color: #fff">Report</a>
    <button onclick="document.body.style.background = '#f00'; console.error('Cart is', 3); fetch('/gone'); missing()">Break</button>`,
  '/report': (_request, response) =>
    void response.writeHead(200, { 'content-disposition': 'attachment; filename=report.csv' }).end('a,b'),
});

test('--record keeps a picture of each step, with the console errors and failed requests that led to it', async () => {
  const { run, events } = await rig.run('/', [action(press('Break')), action('done("ok")')], { record: true });
  const records = events.filter(({ type }) => type === 'recorded');
  const cornerOf = ({ screenshot }) => [
    ...PNG.sync.read(readFileSync(join(rig.home, 'runs', run, screenshot))).data.subarray(0, 3),
  ];
  expect(records.map(cornerOf).map(String)).toEqual(['0,0,255', '255,0,0', '255,0,0']);
  expect(records.map(({ consoleErrors }) => consoleErrors.length)).toEqual([0, 2, 0]);
  expect(records[1]).toMatchObject({
    consoleErrors: ['Cart is 3', expect.stringContaining('missing is not defined')],
    failedRequests: [{ url: `${rig.site.origin}/gone`, reason: 'HTTP 404' }],
  });
});

test("a run's result lists its downloads", async () => {
  const downloadDir = tempDir();
  const { downloads } = await rig.run('/', [action('click(control("link", "Report"))'), action('done("ok")')], {
    downloadDir,
  });
  expect(downloads).toEqual([join(downloadDir, 'report.csv')]);
  expect(readFileSync(downloads[0], 'utf8')).toBe('a,b');
});
