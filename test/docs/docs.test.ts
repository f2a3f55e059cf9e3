import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { cleanEnv, ROOT, tempDir } from '../support/cli.ts';
import { REFERENCE_PAGES } from './reference-pages.ts';

test.each(Object.keys(REFERENCE_PAGES))('the reference of %s is current (npm run docs writes it)', async (name) => {
  await expect(await REFERENCE_PAGES[name]()).toMatchFileSnapshot(`../../docs/reference/${name}.md`);
});

const proseOf = (file) => readFileSync(file, 'utf8').replace(/^```[\s\S]*?^```/gm, '');
const anchorsOf = (file) =>
  [...proseOf(file).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link in the docs leads somewhere', () => {
  const guides = readdirSync(join(ROOT, 'docs'), { recursive: true }).filter((file) => file.endsWith('.md'));
  const files = ['README.md', 'CONTRIBUTING.md', ...guides.map((file) => join('docs', file))];
  const links = files.flatMap((file) =>
    [...proseOf(join(ROOT, file)).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].map(
      ([link, path, anchor]) => ({
        link: `${file}: ${link}`,
        target: join(ROOT, path ? join(dirname(file), path) : file),
        anchor,
      }),
    ),
  );
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(50);
  expect(broken.map(({ link }) => link)).toEqual([]);
});

const PRINTED = {
  'watch-a-run.js': /click.*Reserve[\s\S]*done: Reserved\.\n.*"bike":"Tandem"/,
  'drive-without-a-model.js': /checkbox "Helmet" checked[\s\S]*Thank you, Maya Lind/,
  'typed-answer.js': /City, Cargo, Tandem/,
  'extract.js': /Harbour Bikes Not on the page: phone/,
};

test.each(readdirSync(join(ROOT, 'examples')).filter((file) => file.endsWith('.js')))('%s runs', async (file) => {
  const options = { cwd: tempDir(), env: cleanEnv() };
  const { stdout } = await promisify(execFile)(process.execPath, [join(ROOT, 'examples', file)], options);
  expect(stdout).toMatch(PRINTED[file]);
});
