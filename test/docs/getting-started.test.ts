import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { CLI, cleanEnv, ROOT, tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

/** The files that the page tells its reader to write, by the language of their code blocks. */
const FILES = { jinja: 'my-prompts/system.md', yaml: 'suite.yaml' };

function reserve(prompt) {
  const thanks = /Thank you, .*? reserved\./.exec(prompt);
  if (thanks) return action(`done("${thanks[0]}")`);
  const [, bike, name] = /Reserve a (\w+) bike for (.+?)\./.exec(prompt);
  return action(
    `type(control("textbox", "Name"), "${name}")`,
    `select(control("combobox", "Bike"), "${bike}")`,
    'click(control("button", "Reserve"))',
  );
}

test('the getting-started page can be followed from its first task on', { timeout: 180_000 }, async (context) => {
  const model = await mockModel(reserve);
  context.onTestFinished(model.close);
  const page = read('docs/getting-started.md').split('## Run a task')[1];
  const blocks = [...page.matchAll(/^```(\w*)\n([\s\S]*?)^```/gm)];
  const commands = blocks.map(([, language, text]) => {
    if (language in FILES) return `cat > ${FILES[language]} <<'END'\n${text}END\n`;
    return language === 'sh' ? text : '';
  });
  const script = `errand() { "$NODE" "$CLI" "$@"; }\n${commands.join('')}cat reserve.py`;
  const { stdout } = await promisify(execFile)('sh', ['-ec', script], {
    cwd: join(tempDir({ 'clone/demo/bookings.html': read('demo/bookings.html') }), 'clone'),
    env: cleanEnv({ NODE: process.execPath, CLI, ERRAND_MODEL: 'compatible:mock', ERRAND_BASE_URL: model.baseUrl }),
  });

  const shown = (start) => blocks.find(([, , text]) => text.startsWith(start))[2];
  expect(stdout).toContain(shown('Page:').replace(/.*\n/, ''));
  expect(stdout).toMatch(/current +100%.*\n\.\/my-prompts +100%[\s\S]*Cannot tell yet/);
  expect(model.prompts.join()).toContain('Choose the bike before you type the name.');
  expect(stdout).toContain('Thank you, Tom Berg. Your Cargo bike is reserved.');
  expect(stdout).toContain(shown('# errand-script'));
});
