import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, scriptedModel } from 'errand-agent';
import ts from 'typescript';
import { expect, onTestFinished, test } from 'vitest';
import { Prompts } from '../../src/prompts/prompts.ts';
import { walk } from '../../src/prompts/template/walk.ts';
import { cleanEnv, ROOT, tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';

const defaults = new Prompts([{ name: 'default', folder: join(ROOT, 'prompts', 'default') }]);
const wordsOf = (text) => text.toLowerCase().match(/[a-z_]{2,}/g) ?? [];

/** A prompt file with every letter of its own text blanked, but for the tags of the reply format. */
function blanked({ text, body }) {
  let result = text;
  for (const node of walk(body)) {
    if (node.kind !== 'text') continue;
    const blank = node.text.replace(/<\/?action>|[a-z]/gi, (found) => (found.length > 1 ? found : '·'));
    result = result.slice(0, node.at) + blank + result.slice(node.at + blank.length);
  }
  return result;
}

test('with every prompt file blanked, a model gets only the task, the page, its own calls and their syntax', async () => {
  const page =
    '<title>Zoo</title><button onclick="this.after(\'Fed\')">Feed</button><input aria-label="Keeper"><button disabled>Shut</button>';
  const site = await serveSite({ '*': page });
  onTestFinished(site.close);
  const files = defaults.catalogue.files().filter(({ name }) => !/^cards\/|examples/.test(name));
  const prompts = tempDir(Object.fromEntries(files.map(({ name, template }) => [`${name}.md`, blanked(template)])));
  const calls = ['click(1)', 'type(2, "Ann")', 'click(3)', 'click(99)', 'clik(1)', 'find("Feed")', 'click(', 'read()'];
  const replies = [...calls.map((call) => action(call)), 'Hm', action('wait(0.1)'), action('done("Fed")')];
  const sent = [];
  const model = scriptedModel(
    ({ messages }) => replies[sent.push(messages.map(({ content }) => content).join('\n')) - 1],
  );
  const env = cleanEnv();
  await run('Nourish.', { url: site.origin, model, prompts, env, cwd: tempDir(), clock: new Date(2030, 0, 7) });
  expect(sent.length).toBeGreaterThan(6);

  const signatures = sent[0].match(/^\w+\(.*?\)/gm);
  const screenFormat = 'page tab of textbox focused disabled';
  const known = new Set(wordsOf([page, site.origin, 'Nourish Mon', screenFormat, ...signatures, ...replies].join(' ')));
  expect([...new Set(sent.flatMap(wordsOf))].filter((word) => !known.has(word))).toEqual([]);
});

function* nodesUnder(node) {
  yield node;
  for (const child of node.getChildren()) yield* nodesUnder(child);
}

test('every message in the source names a prompt file, and none is handed a sentence', () => {
  const faults = [];
  let messages = 0;
  for (const file of readdirSync(join(ROOT, 'src'), { recursive: true }).filter((name) => name.endsWith('.ts'))) {
    const text = readFileSync(join(ROOT, 'src', file), 'utf8');
    if (!/\bmessage\(/.test(text)) continue;
    for (const call of nodesUnder(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true))) {
      if (!ts.isCallExpression(call) || call.expression.getText() !== 'message') continue;
      const [name, vars] = call.arguments;
      messages++;
      if (ts.isStringLiteral(name) && !defaults.has(name.text)) faults.push(`${file}: no prompt ${name.text}`);
      for (const node of vars ? nodesUnder(vars) : []) {
        const isText = ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node);
        if (isText && /\w+ \w+ \w+/.test(node.text)) faults.push(`${file}: ${node.text}`);
      }
    }
  }
  expect(messages).toBeGreaterThan(30);
  expect(faults).toEqual([]);
});
