import { afterAll, beforeAll, expect, test } from 'vitest';
import { press } from '../support/agent.ts';
import { errand, tempDir } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';

const parcels = (page) =>
  `<table><tr><th>Parcel<th>Weight${[1, 2, 3].map((at) => `<tr><td>P${page}${at}<td>${page}.${at} kg`).join('')}</table>`;
const PAGES = {
  '/': `<title>Depot</title><p id=said>Not saved: the name is taken</p><textarea aria-label=Note>Leave at the dor</textarea>
    <button onclick="setTimeout(() => said.textContent = 'Saved', 700)">Save</button>${parcels(1)}<a href=/two rel=next>Next</a>
    <div style="height:3000px"></div><p>Carrier: Heron Post</p><p>Dock: A</p><p>Dock: B</p><button>Close day</button>`,
  '/two': `<title>Depot</title>${parcels(2)}`,
};

let site;
let model;
let mcp;
const env = { ERRAND_HOME: tempDir() };
const act = (calls) => mcp.call('act', { calls });
beforeAll(async () => {
  site = await serveSite(PAGES);
  model = await mockModel(() => JSON.stringify({ code: 'text = text.replace("dor", "door")' }));
  mcp = await connectMcp(['--url', site.origin, ...model.args], env);
});
afterAll(() => Promise.all([mcp.close(), site.close(), model.close()]));

test('expect waits for a text, takes no denial of it, and stops the calls behind it', async () => {
  const denied = await act(`expect("Saved", 0)\n${press('Save')}`);
  expect(denied).toMatchObject({ isError: true, text: expect.stringContaining('"Saved" was not found.') });
  expect(await act(`${press('Save')}\nexpect("Saved")`)).toMatchObject({ isError: false });
  expect(await act('expect(control("button", "Close day"), 0)')).toMatchObject({ isError: false });
  expect(await act('expect(control("button", "Close"), 0)')).toMatchObject({ isError: true });
});

test('text reads out of view and in a column, and does not choose between two values', async () => {
  expect((await act('text("Carrier")')).text).toMatch(/Found: Heron Post$/);
  expect((await act('text("P12", column="Weight")')).text).toMatch(/Found: 1\.2 kg$/);
  expect(await act('text("Dock")')).toMatchObject({ isError: true });
});

test("an export keeps a client's checks and leaves out its debugging", async () => {
  await act('screenshot()\nconsole()\nrequests()\nresize(1200, 700)');
  const { stdout } = await errand(['runs', 'export', 'last'], { env });
  expect(stdout).toContain('expect("Saved")\n');
  expect(stdout).toContain('expect(control("button", "Close day"), 0)\n');
  expect(stdout).not.toMatch(/^(screenshot|console|requests|resize)/m);
  expect(await errand(['replay', 'last'], { env })).toMatchObject({ code: 0 });
});

test('edit_text and collect_table work for a client', async () => {
  expect((await act('edit_text(control("textbox", "Note"), "Mend the spelling")')).text).toContain('the door');
  const { text } = await act('collect_table(next=True)');
  expect(text.match(/P\d\d/g)).toEqual(['P11', 'P12', 'P13', 'P21', 'P22', 'P23']);
});
