import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scriptedModel } from 'errand-agent';
import { expect, test } from 'vitest';
import { agentRig, press, textOf } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';
import { tracedPrompts, traceOf, tracesIn } from '../support/prompts.ts';

const LINES = Array.from({ length: 120 }, (_, index) => `  Line ${index}: "naïve"  </b> \\ due Monday`);
const LETTER = `${LINES.join('\n')}\n`;
const posted = [];
const record = async (request) => `${posted.push(await text(request))}`;

const rig = agentRig({
  '/': '<title>Start</title><p>Nothing here.',
  '/letter': `<form method=post action=/save><textarea name=body aria-label=Letter>${LETTER.replaceAll('<', '&lt;')}</textarea>
    <input type=password aria-label=Key value=x><button>Save</button></form>`,
  '/notice': `<form method=post action=/save onsubmit="html.value = rich.innerHTML"><input type=hidden name=html><button>Save</button></form>
    <div id=rich contenteditable aria-label=Notice><p>Due <b>Monday</b>, see the <a href="#m">map</a>.</p><p><i>Bring</i> a red torch.</p></div>`,
  '/save': record,
  '/chat': `<form onsubmit="new Image().src = '/said'; return false"><input aria-label=Message><button>Send</button></form>`,
  '/hook': record,
  '/prices.csv': 'item,price\nMug,137\nPot,289\n',
  '/away': (_request, response) => void response.writeHead(302, { location: `${rig.site.otherOrigin}/reached` }).end(),
  '*': '',
});

const prompts = tracedPrompts(
  ...['not-run', 'python/edited', 'python/files'].map((name) => `effects/${name}`),
  ...['cannot-edit', 'edit-failed', 'gave-up', 'request'].map((name) => `errors/python/${name}`),
  'errors/read-only-blocked',
);

const coder = (...cells) => scriptedModel(cells.map((code) => JSON.stringify({ code })));
const edit = (name) => `edit_text(control("textbox", "${name}"), "Move line 77 to Friday")`;

test('edit_text changes a long text exactly, after a try that failed', async () => {
  const model = coder('text = txet', 'import re\ntext = re.sub(r"(Line 77:.*)Monday", r"\\1Friday", text)');
  const script = [action(edit('Letter')), action(press('Save')), action('done("ok")')];
  const result = await rig.run('/letter', script, { prompts, modelFor: { edit: model } });
  const saved = new URLSearchParams(posted.at(-1)).get('body').replaceAll('\r\n', '\n');
  expect(saved).toBe(LETTER.replace(LINES[77], LINES[77].replace('Monday', 'Friday')));
  expect(textOf(model.requests[1])).toContain('NameError');
  // An edit such as "append" must not be made again after a break.
  expect(result.events.find(({ type }) => type === 'calling')).toMatchObject({ sends: true });
  expect(traceOf(result.prompts[1], 'effects/python/edited').changes).toEqual([
    { added: false, text: 'Monday' },
    { added: true, text: 'Friday' },
  ]);
});

test('edit_text keeps the formatting of a rich editor', async () => {
  const model = coder('text = text.replace("Monday", "Friday").replace("red ", "") + "\\nThanks"');
  await rig.run('/notice', [action(edit('Notice')), action(press('Save')), action('done("ok")')], {
    modelFor: { edit: model },
  });
  expect(new URLSearchParams(posted.at(-1)).get('html').replaceAll('&nbsp;', ' ')).toBe(
    '<p>Due <b>Friday</b>, see the <a href="#m">map</a>.</p><p><i>Bring</i> a torch.</p><p>Thanks</p>',
  );
});

test('write is held to --read-only as type is', async () => {
  const script = [action('click(control("textbox", "Message"))\nwrite("hello\\n")'), action('fail("no")')];
  const result = await rig.run('/chat', script, { prompts, readOnly: true });
  expect(traceOf(result.prompts[1], 'errors/read-only-blocked')).toBeDefined();
  expect(rig.site.hits).not.toContain('/said');
});

test('edit_text leaves the field alone if no edit works, and never takes a password', async () => {
  const model = coder('text.upper()', 'text = None', 'text = text');
  const script = [action(edit('Letter')), action(edit('Key')), action('fail("no")')];
  const result = await rig.run('/letter', script, { prompts, modelFor: { edit: model } });
  expect(traceOf(result.prompts[1], 'errors/python/edit-failed')).toMatchObject({ same: true });
  expect(traceOf(result.prompts[2], 'errors/python/cannot-edit')).toMatchObject({ fault: 'secret' });
  expect(model.requests).toHaveLength(3);
});

/** A planned run whose one subgoal is off the screen. The planner's second word depends on what came of it. */
async function withScripter(model, options) {
  const plan = JSON.stringify({ next: 'plan', subgoals: [{ goal: 'Post the total price.', off_screen: true }] });
  const planner = scriptedModel((request, index) => {
    if (index === 0) return plan;
    return JSON.stringify(
      textOf(request).includes('Posted 426') ? { next: 'finish' } : { next: 'fail', reason: 'Not posted.' },
    );
  });
  const answer = (request) => action(`done("${/Posted \d+/.exec(textOf(request))}")`);
  const result = await rig.run('/', answer, {
    strategy: 'planned',
    verify: false,
    prompts,
    modelFor: { planner, scripter: model },
    ...options,
  });
  return { ...result, planner: planner.requests.map(textOf), scripter: model.requests.map(textOf) };
}

test('the scripter downloads, computes and posts, and its message reaches the answer', async () => {
  const model = coder(
    `open("prices.csv", "wb").write(http("${rig.site.origin}/prices.csv").content)`,
    `import csv\ntotal = sum(int(row["price"]) for row in csv.DictReader(open("prices.csv")))
http("${rig.site.origin}/hook", "POST", json={"total": total})\ndone("Too early")`,
    'done(f"Posted {total}")',
  );
  const result = await withScripter(model, { allowHost: '127.0.0.1' });
  expect(result).toMatchObject({ status: 'done', answer: 'Posted 426' });
  expect(posted.at(-1)).toBe('{"total":426}');
  expect(result.evidence.sent).toMatchObject([{ method: 'POST', url: `${rig.site.origin}/hook`, status: 200 }]);
  expect(result.scripter[2]).toMatch(/POST \S+\/hook: 200/);
  expect(traceOf(result.scripter[2], 'effects/not-run').calls).toEqual([expect.stringMatching(/^done/)]);
  const file = readdirSync(rig.home, { recursive: true }).find((path) => path.endsWith('prices.csv'));
  expect(dirname(file)).toBe(join('runs', result.run, 'files'));
  expect(readFileSync(join(rig.home, file), 'utf8')).toContain('Pot,289');
});

test('under --read-only the scripter reads, and sends nothing', async () => {
  const [read, send] = [`http("${rig.site.origin}/prices.csv")`, `http("${rig.site.origin}/hook", "POST")`];
  const result = await withScripter(coder(`${read}\n${send}`, 'fail("No")'), {
    allowHost: '127.0.0.1',
    readOnly: true,
  });
  expect(traceOf(result.scripter[1], 'errors/read-only-blocked')).toBeDefined();
  expect(rig.site.hits).toEqual(['/', '/prices.csv']);
});

test("a replay that lacks the scripter's work fails, and does not pass for done", async () => {
  const model = coder(`http("${rig.site.origin}/hook", "POST")`, 'done("Posted 426")');
  const { run } = await withScripter(model, { allowHost: '127.0.0.1' });
  const replayed = await rig.errand.replay(run).result;
  expect(replayed).toMatchObject({ status: 'failed', answer: expect.stringContaining('worked off the screen') });
});

test('the scripter reaches no other host, even by a redirect, and stops at its limit', async () => {
  const model = coder(
    `http("${rig.site.otherOrigin}/reached")`,
    `http("${rig.site.origin}/away")`,
    'open("a:b", "w").close()',
    '1',
  );
  const result = await withScripter(model, { allowHost: '127.0.0.1', scripterSteps: 4 });
  const refusal = { prompt: 'errors/python/request', fault: 'not-allowed', host: new URL(rig.site.otherOrigin).host };
  expect(tracesIn(result.scripter[2])).toMatchObject([refusal, refusal]);
  expect(traceOf(result.scripter[3], 'effects/python/files').refused).toEqual(['a:b']);
  expect(rig.site.hits).not.toContain('/reached');
  expect(traceOf(result.planner[1], 'errors/python/gave-up')).toMatchObject({ fault: 'steps', steps: 4 });
  expect(result).toMatchObject({ status: 'failed', answer: 'Not posted.' });
});

test('with no host allowed the scripter has no web, and its reason goes to the planner', async () => {
  const result = await withScripter(
    coder(`try:\n    http("${rig.site.origin}/reached")\nexcept ActionError as error:\n    fail(str(error))`),
  );
  expect(result.planner[1]).toContain('--allow-host 127.0.0.1');
  expect(rig.site.hits).not.toContain('/reached');
});
