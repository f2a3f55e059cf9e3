import { json } from 'node:stream/consumers';
import { afterAll } from 'vitest';
import { errand, startErrand, tempDir } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';

/** A folder of `files` and a home. `cli(…)` runs the command there, and `json(…)` gives what it prints for `--json`. */
export function place(files = {}, env = {}) {
  const [cwd, home] = [tempDir(files), tempDir()];
  const options = { cwd, env: { ERRAND_HOME: home, ERRAND_EMBEDDINGS: 'none', ...env } };
  const cli = (...args) => errand(args, options);
  return {
    cwd,
    home,
    cli,
    start: (...args) => startErrand(args, options),
    async json(group, command, ...args) {
      const { stdout, stderr } = await cli(group, command, '--json', ...args);
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    },
  };
}

const TOPICS = [/refund|money back/i, /parcel|deliver/i, /holiday|vacation/i];

/** An embedding server that knows three topics. The model `reversed` has their axes the other way round. */
export async function mockEmbedder() {
  const mock = { texts: [] };
  const site = await serveSite({
    async '/v1/embeddings'(request, response) {
      const { model, input } = await json(request);
      mock.texts.push(...input);
      const data = input.map((text) => {
        const axes = TOPICS.map((topic) => Number(topic.test(text)));
        return { embedding: [...(model === 'reversed' ? axes.reverse() : axes), Number(!axes.includes(1))] };
      });
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
    },
  });
  afterAll(site.close);
  const flags = (model = 'plain') => ['--embeddings', `compatible:${model}`, '--embeddings-url', `${site.origin}/v1`];
  return Object.assign(mock, { flags });
}

/** A PDF with one line of text on each page. An empty one is what a scan looks like to a reader. */
export function pdfOf(pages, { encrypted = false } = {}) {
  const font = '<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>';
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${3 + 2 * at} 0 R`).join(' ')}] >>`,
    ...pages.flatMap((text, at) => {
      const content = text && `BT /F 10 Tf 20 700 Td (${text}) Tj ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources ${font} /Contents ${4 + 2 * at} 0 R >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const key = `<${'ab'.repeat(32)}>`;
  const lock = encrypted ? `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>` : '';
  return `${file}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${lock} >>\nstartxref\n${file.length}\n%%EOF\n`;
}

/** `count` files of `rows` passages each, which all hold `word`. */
export const manyFiles = (count, rows, word) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, file) => [
      `docs/${file}.csv`,
      ['name,kind', ...Array.from({ length: rows }, (_, row) => `item${file}x${row},${word}`)].join('\n'),
    ]),
  );
