// Asks each app a question and then a like one, and compares the second with and without what the first left in memory.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createErrand } from 'errand-agent';
import * as djangoAdmin from './django-admin/app.mjs';
import * as dokuwiki from './dokuwiki/app.mjs';
import * as gitea from './gitea/app.mjs';

const PAIRS = [
  [djangoAdmin, (name) => `What is the email address of ${name}?`, 'Priya Raman', 'Tessa Moor'],
  [djangoAdmin, (name) => `What is the price of the ${name}?`, 'Walnut Tray', 'Enamel Mug'],
  [dokuwiki, (name) => `Which user last modified the ${name} page?`, 'VPN', 'Printers'],
  [gitea, (name) => `Who is looking after the ${name} problem in storefront?`, 'newsletter box', 'coupon rounding'],
];

const home = mkdtempSync(join(tmpdir(), 'errand-experience-'));
const errand = await createErrand({ home });

async function measure(workspace, task, url, memory) {
  await workspace.act(`navigate("${url}")`);
  let pages = 0;
  const onEvent = ({ type }) => {
    if (type === 'visited') pages++;
  };
  const { answer, usage } = await workspace.run(task, { memory, onEvent });
  return { pages, tokens: usage.inputTokens + usage.outputTokens, answer: answer.slice(0, 60) };
}

try {
  for (const [index, [app, question, first, second]] of PAIRS.entries()) {
    await app.install();
    const { origin, stop } = await app.start({ signedIn: true });
    try {
      const [url, memory] = [origin + app.tasks[1].start, `pair-${index}`];
      // The app signs in only its first visitor, so all three runs share one page.
      const workspace = await errand.open({ url, allowHost: new URL(url).host });
      await measure(workspace, question(first), url, memory);
      console.log(question(second));
      console.table({
        without: await measure(workspace, question(second), url, 'none'),
        with: await measure(workspace, question(second), url, memory),
      });
      await workspace.close();
    } finally {
      await stop();
    }
  }
} finally {
  await errand.close();
  rmSync(home, { recursive: true });
}
