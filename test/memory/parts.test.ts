import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printCall } from '../../src/core/call.ts';
import { PASSAGE_CHARACTERS, splitText } from '../../src/extensions/knowledge/documents/passage.ts';
import { readerFor } from '../../src/extensions/knowledge/documents/read-document.ts';
import { readHtml } from '../../src/extensions/knowledge/documents/read-html.ts';
import { readJson } from '../../src/extensions/knowledge/documents/read-json.ts';
import { readMarkdown } from '../../src/extensions/knowledge/documents/read-markdown.ts';
import { isNearDuplicate } from '../../src/extensions/memory/near-duplicate.ts';
import { fitCalls } from '../../src/extensions/memory/next-call.ts';
import { shortlist, signsOf } from '../../src/retrieval/sign-scan.ts';
import { Store } from '../../src/retrieval/store.ts';
import { tempDir } from '../support/cli.ts';

const SEEDED = { seed: 8, numRuns: 150 };
const textOf = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: 'max' });
const visible = (texts) => texts.join('').replace(/\s/g, '');
const holds = (arbitrary, check) =>
  fc.assert(
    fc.property(arbitrary, (value) => void check(value)),
    SEEDED,
  );

test('passages are short, whole characters, and hold all of the text', () => {
  holds(textOf(['word ', 'x'.repeat(299), '😀', '. ', '\n', '\n\n', '。'], 60), (text) => {
    const pieces = splitText(text);
    expect(visible(pieces)).toBe(visible([text]));
    expect(pieces.filter((piece) => piece.length > PASSAGE_CHARACTERS || !piece.isWellFormed())).toEqual([]);
  });
  holds(textOf(['# ', '### ', '```', '~~~', 'word', ' ', '\n', '\n'], 40), (text) => {
    expect(visible(readMarkdown(text).map((passage) => passage.text))).toBe(visible([text]));
  });
});

test('every value in a JSON file reaches a passage', () => {
  const leaves = (value) => (typeof value === 'object' ? Object.values(value ?? {}).flatMap(leaves) : [`${value}`]);
  holds(fc.jsonValue({ stringUnit: fc.constantFrom('a', '"', '\\', '/', '*', ',', ']', '1', 'NaN') }), (value) => {
    const read = visible(readJson(JSON.stringify(value, null, 1)).map(({ text }) => text));
    for (const leaf of leaves(value)) expect(read).toContain(leaf);
  });
});

test.each([
  ['{"a": NaN, /* b */ "c": [1.50,],}', ['a: NaN; c: 1.50']],
  ['```json\n{"a": "http://b"}\n```', ['a: http://b']],
  ['# log\n{"a": 1}\n\n// more\n{"a": 2}\n', ['a: 1', 'a: 2']],
])('JSON as people save it: %j', (text, passages) => {
  expect(readJson(text).map((passage) => passage.text)).toEqual(passages);
});

test('a broken line of JSON Lines is named', () => {
  expect(() => readJson('{"a": 1}\n{"a": 2}\n{"a"')).toThrow('line 3 is not JSON');
});

test('any query is just text, and any script can be found', () => {
  const store = new Store(join(tempDir(), 'store.db'));
  const texts = ['Der Bär fährt', '東京の営業時間は九時から', 'Часы работы', 'NOT NEAR'];
  for (const text of texts) store.add({ kind: 'fact', owner: '', text, data: {} });
  const best = (text) => store.search({ text }, 1)[0]?.text;
  expect(['ba\u0308r', '営業時間', 'ЧАСЫ', 'NEAR('].map(best)).toEqual(texts);
  const syntax = textOf([...'"\'*^:(){}+-\0\u0301\ud800 ', 'AND', 'OR', 'title'], 12);
  holds(fc.oneof(syntax, fc.string({ unit: 'binary' })), (text) => expect(best(`часы ${text}`)).toBe(texts[2]));
  store.close();
});

test('a code outweighs meaning, and is found among words that every entry has', () => {
  const store = new Store(join(tempDir(), 'store.db'));
  const embedding = (angle) => ({ model: 'test', vector: Float32Array.of(Math.cos(angle), Math.sin(angle)) });
  store.vectors.adopt(embedding(0));
  store.database.write(() => {
    for (let row = 0; row < 2100; row++) {
      const id = store.add({ kind: 'passage', owner: '', text: `part AX-${row} price`, data: {} });
      store.vectors.put([{ id, ...embedding(row / 4000) }]);
    }
  });
  const [hit] = store.search({ text: 'what does part AX-2077 cost these days', embedding: embedding(0) }, 1);
  expect(hit.text).toBe('part AX-2077 price');
  expect(store.search({ text: 'part price' }, 3)).toHaveLength(3);
  store.close();
});

test('the shortlist is that of a plain scan of the signs', () => {
  const vectors = fc.array(fc.integer({ min: -50, max: 50 }), { minLength: 40, maxLength: 40 });
  holds(fc.array(vectors, { minLength: 2, maxLength: 30, size: 'max' }), ([query, ...rows]) => {
    const scores = rows.map((row) => row.reduce((sum, value, at) => sum + (value > 0 ? query[at] : 0), 0));
    const found = shortlist(Buffer.concat(rows.map(signsOf)), query, 3);
    expect(found.map((row) => scores[row])).toEqual(scores.toSorted((a, b) => b - a).slice(0, 3));
  });
});

test.each([
  ['The user prefers aisle seats.', 'user prefers an aisle seat', true],
  ['Invoices go to Dana.', 'Invoices always go to Dana.', true],
  ['Invoices go to Dana.', 'Invoices never go to Dana.', false],
  ['Invoices go to Dana.', 'Invoices go to Dane.', false],
  ['Pay from savings to checking.', 'Pay from checking to savings.', false],
  ['The limit is 5.', 'The limit is -5.', false],
  ['We use C++.', 'We use C#.', false],
])('however close their vectors, %j and %j merge: %s', (one, other, merged) => {
  expect(isNearDuplicate(one, other, 0.99)).toBe(merged);
});

test('an example is fitted to a task that differs in its values, and to no other', () => {
  const example = {
    task: 'Send "a.(b" to Al, and tell Al.',
    calls: ['type(1, "a.(b\\n")', 'click(control("link", "Al"))'],
  };
  const fitted = (task) => fitCalls(example, task).map(printCall);
  holds(fc.stringMatching(/^[a-z$&.*\\ ]{1,20}$/), (value) => {
    expect(fitCalls(example, `Send "${value}" to Bo Ek, and tell Bo Ek.`).map(({ args }) => args.at(-1))).toMatchObject(
      [`${value}\n`, { name: 'Bo Ek' }],
    );
  });
  for (const other of ['Send "x" to Bo, and tell Cy.', 'Never send "x" to Bo, and tell Bo.', 'Send "x" to Bo.']) {
    expect(fitted(other)).toEqual([]);
  }
});

test('JSON that is nested without end is refused, and a quote that is never closed is passed once', async () => {
  const read = (text) => readerFor('a.json')(Buffer.from(text), () => {});
  await expect(read(`${'{"a":'.repeat(200)}[{}]${'}'.repeat(200)}`)).rejects.toThrow('limit of 100 deep');
  await expect(read('['.repeat(50_000) + ']'.repeat(50_000))).rejects.toThrow(/nested/);
  await expect(read(`"${'\\"'.repeat(200_000)}`)).rejects.toThrow('not JSON');
});

test.each([
  ['<table><tr><th>Day<th>Until<tr><td><p>Mon</p><td><p>18:00</p></table>', 'Day | Until\nMon | 18:00'],
  ['<p>a<p>b<dl><dt>term<dd>meaning</dl>', 'a\n\nb\n\nterm\nmeaning'],
  [
    '<nav><a>Home</nav><h2>Run <br>it</h2><pre><b># not</b>\n  a heading</pre>',
    '## Run it\n\n```\n# not\n  a heading\n```',
  ],
  ['<p>un<i>brok</i>en &lt;b&gt; <img alt="a map"><svg><title>icon</title></svg>', 'unbroken <b> a map'],
])('HTML as people write it: %s', (html, text) => {
  expect(readHtml(html).map((passage) => passage.text)).toEqual([text]);
});

test("a page's words stay in order, whatever its tags", () => {
  const tags = ['p', 'h1', 'h2', 'pre', 'td', 'tr', 'li', 'b', 'br'].flatMap((tag) => [`<${tag}>`, `</${tag}>`]);
  holds(textOf([...tags, 'x', 'y', 'z', ' '], 30), (html) => {
    const read = readHtml(html).map(({ text }) => text);
    expect(read.join().match(/[xyz]/g)).toEqual(html.match(/[xyz]/g));
  });
});
