import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { datesOf } from '../../src/extensions/data/read-date.ts';
import { agentRig } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';
import { action, eventsOf } from './replies.ts';

const tr = (...cells) => `<tr>${cells.map((cell) => `<td>${cell}`).join('')}`;
const numbersOn = (page) => [1, 2, 3].map((n) => page * 3 - 3 + n).filter((n) => n <= 7);
const ALL = ['1', '2', '3', '4', '5', '6', '7'];
const link = (page, text, more = '') => `<a href="?page=${page}" ${more}>${text}</a> `;

/** Three pages of 3, 3 and 1 rows. A heavier table, with a pager of its own, follows. */
const paged = (pager) => (_request, response, url) => {
  const page = Number(url.searchParams.get('page') ?? 1);
  if (!pager(page)) return void response.writeHead(500).end('It broke');
  const rows = numbersOn(page).map((n) => tr(n, `Part ${n}`));
  return `<h2>Parts</h2><table><tr><th>n<th>Name${rows.join('')}</table><p>${pager(page)}</p>
    <table><tr><th>Other<th>Name${tr('a', 'Something else').repeat(9)}</table><a href=/never>Next</a>`;
};
const PAGERS = {
  '/words': (page) => (page < 3 ? link(page + 1, 'Next ›') : '<button disabled>Next ›</button>'),
  '/numbers': (page) => [1, 2, 3].map((n) => (n === page ? `<b>${n}</b> ` : link(n, n))).join('') + link(3, '»'),
  '/circle': (page) => link((page % 3) + 1, '→'),
  '/inert': (page) => (page < 3 ? link(page + 1, 'Next') : '<button>Next</button>'),
};

const rig = agentRig({
  ...Object.fromEntries(Object.entries(PAGERS).map(([path, pager]) => [path, paged(pager)])),
  '/odd': paged((page) => `Page ${page} of 3 ${page < 3 ? link(page + 1, 'Onward') : ''}`),
  '/back': paged((page) => `Page ${page} of 3 ${link(page === 2 ? 1 : 2, 'Next')}`),
  '/posting': paged(() => '<form method=post action=/never><button>Remove</button></form>'),
  '/broken': paged((page) => page === 1 && link(2, 'Next')),
  '/cards': `<main id=list></main><button id=on aria-label="Next page"><svg width=9 height=9></svg></button><script>
    const card = (n) => '<div class=card><h3>' + n + '</h3>' + (n == 1 ? '<b>New</b>' : '') + '<i>$' + n + '</i></div>';
    const pages = [[1, 2, 3], [4, 5, 6], [7]];
    (on.onclick = () => setTimeout(() => { list.innerHTML = pages.shift().map(card).join(''); on.disabled = !pages[0] }, 50))()</script>`,
  '/hidden': `<style>.a { position: absolute; width: 1px; height: 1px; overflow: hidden } .b { position: relative; left: -9999em }
    .c { position: absolute; clip: rect(0 0 0 0) } .tick::before { content: "\\e001" }</style>
    <table><thead><tr><td><label class=a>Select all</label><input type=checkbox><th>Name<span class=c>Sort</span><th>Paid<th><span class=a>Tags</span></thead>
    ${tr('<input type=checkbox><span class=a>Select row</span>', 'Ada<div class=b><a href=#>Edit</a> | <a href=#>Trash</a></div>', '<i class=tick></i><span class=a>Yes</span>', '<span class=c>No tags</span>')}
    ${tr('<input type=checkbox>', 'Bo <button style="opacity:0">Rename</button>', '<input type=checkbox checked class=a>', '<div style="opacity:0">new</div>')}</table>`,
  '/cells': (_request, _response, url) =>
    `<table><tr><th>Day<th>Sum${url.searchParams
      .getAll('row')
      .map((row) => tr(...row.split('|')))
      .join('')}</table>`,
});

async function collect(path, calls, options) {
  const run = await rig.run(path, [...[calls].flat().map((call) => action(call)), action('done("ok")')], {
    collect: true,
    ...options,
  });
  const called = eventsOf(run, 'called');
  return { ...run, rows: run.collected.rows, numbers: run.collected.rows.map(({ n }) => n), called, first: called[0] };
}

test('what only a screen reader or a hovering pointer meets stays out of cells', async () => {
  expect((await collect('/hidden', 'collect_table()')).rows).toEqual([
    { Name: 'Ada', Paid: 'Yes', Tags: null },
    { Name: 'Bo', Paid: 'true', Tags: 'new' },
  ]);
});

describe('next', () => {
  const FOLLOW = 'collect_table(text="Parts", next=True)';

  test.each(Object.keys(PAGERS))('follows the pager %s to its end, and no other', async (path) => {
    const { numbers, first } = await collect(path, FOLLOW);
    expect([numbers, first.ok]).toEqual([ALL, true]);
    expect(rig.site.hits).not.toContain('/never');
  });

  test('keeps the columns of cards from page to page, down to a last page of one', async () => {
    const { rows } = await collect('/cards', 'collect_table(columns=["n", "badge", "price"], next=True)');
    expect(rows).toEqual(ALL.map((n) => ({ n, badge: n === '1' ? 'New' : null, price: `$${n}` })));
  });

  test('fails where more pages are announced, until it is told the control', async () => {
    const { called, numbers } = await collect('/odd', [FOLLOW, 'collect_table(text="Parts", next="Onward")']);
    expect([called[0].code, called[1].ok, numbers]).toEqual(['errors/data/part-stored', true, ALL]);
  });

  test('fails in a loop that is not the end', async () => {
    const { first, numbers } = await collect('/back', FOLLOW);
    expect([first.code, numbers]).toEqual(['errors/data/part-stored', ALL.slice(0, 6)]);
  });

  test.each([{ readOnly: true }, { confirmWords: 'remove' }])('is held by the guard %j', async (guard) => {
    await collect('/posting', 'collect_table(text="Parts", next="Remove")', guard);
    expect(rig.site.hits).toEqual(['/posting']);
  });

  const replay = (path, code) => {
    const script = join(tempDir({ 'job.py': code }), 'job.py');
    return rig.errand.replay(script, { url: rig.site.origin + path, rowSchema: z.object({ n: z.number() }) }).result;
  };

  test('gives Python the rows of all pages', async () => {
    expect(await replay('/words', `done(str(sum(row["n"] for row in ${FOLLOW})))`)).toMatchObject({ answer: '28' });
  });

  test('leaves a script failed if a page breaks', async () => {
    expect(await replay('/broken', FOLLOW)).toMatchObject({ status: 'failed', collected: { count: 3 } });
  });
});

describe('a row schema', () => {
  const rowSchema = z.object({ day: z.iso.date().nullable(), sum: z.number().nullable() });
  const cells = (rows, calls = 'collect_table()', schema = rowSchema) =>
    collect(`/cells?${new URLSearchParams(rows.map((row) => ['row', row]))}`, calls, { rowSchema: schema });

  test('cleans dates and sums', async () => {
    const { rows } = await cells([
      'Sept. 5, 2024, 3 p.m.|USD 1,200.50',
      'Published 2024/03/05 at 9:00|($4.50)',
      '03/05/2024|—',
      '25/12/2024|12 kr',
      '–|1',
    ]);
    expect(rows.map(Object.values)).toEqual([
      ['2024-09-05', 1200.5],
      ['2024-03-05', -4.5],
      ['2024-05-03', null],
      ['2024-12-25', 12],
      [null, 1],
    ]);
  });

  test('refuses a date with two meanings until it is told the order', async () => {
    const { first, rows } = await cells(['03/05/2024|1'], ['collect_table()', 'collect_table(dates="mdy")']);
    expect(first).toMatchObject({ ok: false, text: expect.stringMatching(/2024-05-03.*2024-03-05/) });
    expect(rows).toEqual([{ day: '2024-03-05', sum: 1 }]);
  });

  test('names the columns that were found if one that it needs is not among them', async () => {
    const { first } = await cells(['x|1'], undefined, z.object({ date: z.string(), sum: z.number() }));
    expect(first).toMatchObject({ code: 'errors/data/other-columns', text: expect.stringContaining('"Day"') });
  });
});

test('a date, as any country writes it, has its own day among its meanings, and only that if its month is a word', () => {
  const locale = fc.constantFrom('en-US', 'en-GB', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'pl', 'ru', 'sv', 'ja', 'ko');
  const date = fc.date({ min: new Date('1950'), max: new Date('2090'), noInvalidDate: true });
  const property = fc.property(locale, date, fc.constantFrom('numeric', 'long'), (locale, date, month) => {
    const text = date.toLocaleDateString(locale, { year: 'numeric', month, day: 'numeric', timeZone: 'UTC' });
    const meanings = datesOf(text, undefined, false);
    expect(meanings).toContain(date.toISOString().slice(0, 10));
    if (month === 'long') expect(meanings).toHaveLength(1);
  });
  fc.assert(property, { seed: 9, numRuns: 400 });
  const unread = ['3 days ago', '3/5/24', '31.02.2024', '3–5 March 2024', '1 May 2024 to 2 May 2024'];
  expect(unread.flatMap((text) => datesOf(text, 'dmy', false))).toEqual([]);
  expect(datesOf('May 1, 2024, 3:04 PM +02:00', undefined, true)).toEqual(['2024-05-01T13:04:00.000Z']);
});
