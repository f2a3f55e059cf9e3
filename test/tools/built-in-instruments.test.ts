import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentRig } from '../support/agent.ts';
import { ROOT, tempDir } from '../support/cli.ts';
import { calls, told } from './rig.ts';

/** A PDF with one line of text on each page. Readers rebuild the table of offsets that it lacks. */
const pdfOf = (...pages) => `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${10 + index} 0 R`).join(' ')}]>> endobj
${pages
  .map((text, index) => {
    const content = `BT /F 12 Tf 20 100 Td (${text}) Tj ET`;
    return `${10 + index} 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents ${50 + index} 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
${50 + index} 0 obj <</Length ${content.length}>> stream\n${content}\nendstream endobj`;
  })
  .join('\n')}
trailer <</Root 1 0 R>>`;

const rig = agentRig({
  '/': '<a href="/invoice.pdf">Invoice</a>',
  '/invoice.pdf': (_request, response) =>
    void response.writeHead(200, { 'content-type': 'application/pdf' }).end(pdfOf('Total: 84.20', '')),
});

const use = (name, ...args) => `run_instrument("${name}", ${JSON.stringify(args)})`;

test('read-pdf is offered once a PDF has been downloaded, and reads it', async () => {
  const run = await rig.run('/', calls('click(1)', use('read-pdf', 'invoice.pdf')), { task: 'What do I owe?' });
  expect(run.prompts.map((prompt) => prompt.includes('- read-pdf:'))).toEqual([false, true, true]);
  expect(told(run)[1]).toBe('Result: Page 1 of 2:\nTotal: 84.20\nPage 2 of 2:\n(no text: it is blank, or a scan)');
});

test('read-pdf reads only what the user has allowed, and names what is wrong', async () => {
  const folder = tempDir({
    'open/a.pdf': pdfOf('One', 'Two'),
    'open/broken.pdf': 'hello',
    'open-not/b.pdf': pdfOf('Private'),
  });
  symlinkSync(join(folder, 'open-not/b.pdf'), join(folder, 'open/link.pdf'));
  const tries = [['../open-not/b.pdf'], ['link.pdf'], ['a.pdf', '2'], ['broken.pdf'], ['a.pdf', '3']];
  const script = calls(...tries.map((args) => use('read-pdf', ...args)));
  const run = await rig.run(undefined, script, { task: 'Read the PDFs.', allowPath: join(folder, 'open') });
  const expected = [/not among/, /not among/, /^Result: Page 2 of 2:\nTwo$/, /not a PDF/, /pages from 1 to 2/];
  expect(told(run).slice(0, -1)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test('read-pdf gives Japanese text and the values of a filled form', async () => {
  const script = calls(use('read-pdf', 'cjk.pdf', '1'), use('read-pdf', 'claim.pdf'));
  const run = await rig.run(undefined, script, {
    task: 'Read the PDFs.',
    allowPath: join(ROOT, 'test/memory/documents'),
  });
  expect(told(run)[0]).toContain('返品は三十日以内です。');
  expect(told(run)[1]).toContain('Claimant [Text1: Zoë Lindqvist]');
});

test('date-math counts months, workdays and weekdays, and refuses what is no date', async () => {
  const cases = [
    [['2032-01-31', '+1 month'], 'Sunday 2032-02-29'],
    [['2031-02-30'], 'not a date'],
    [['2031-01-03', '2 working days', 'next Tuesday'], 'Tuesday 2031-01-14'],
    [['01/02/2031', '+1 day'], 'YYYY-MM-DD'],
    [['2031-01-03', '2031-01-13'], '10 days; 6 workdays'],
    [['2031-01-03', '-999999 workdays'], 'too far'],
  ];
  const run = await rig.run(undefined, calls(...cases.map(([args]) => use('date-math', ...args))), {
    task: 'Book 3 nights.',
  });
  expect(told(run).slice(0, -1)).toEqual(cases.map(([, text]) => expect.stringContaining(text)));
});
