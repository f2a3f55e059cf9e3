import { existsSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { createErrand, scriptedModel } from 'errand-agent';
import { expect, onTestFinished, test } from 'vitest';
import { agentRig, textOf } from '../support/agent.ts';
import { cleanEnv, errand, startErrand, tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { says } from '../support/prompts.ts';
import { DONE, FILL, OPEN_FORM, SEND, screenIn, shop } from './shop.ts';

const site = shop();
const rig = agentRig(site.routes);
const fileOf = (run, name = 'journal.jsonl') => join(rig.home, 'runs', run, name);
const UNSURE = /In step \d, click.* on button "Send" began.* may or may not have taken effect/;
const RESUMED = says('resume/resumed', { reopened: true });

async function resume(run, script, options = {}, on = rig.errand) {
  const model = scriptedModel(script, options.window && { contextWindow: options.window });
  const { window: _, ...rest } = options;
  return { ...(await on.resume(run, { model, ...rest }).result), prompts: model.requests.map(textOf) };
}

test('after SIGKILL in the middle of a submission, the command goes on with its settings and holds back a repeat', async () => {
  const model = await mockModel([OPEN_FORM, FILL, SEND, SEND, DONE]);
  onTestFinished(model.close);
  const env = { ERRAND_HOME: tempDir() };
  site.orders.length = 0;
  const first = startErrand(
    ['run', 'Order', '--url', `${rig.site.origin}/enter`, '--note', 'Be brief.', ...model.args],
    { env },
  );
  let early;
  site.onOrder = async () => {
    site.onOrder = undefined;
    early = await errand(['resume', 'last'], { env });
    first.child.kill('SIGKILL');
    await first.ended;
  };
  await first.ended;
  expect(early).toMatchObject({ code: 2, stderr: expect.stringContaining('is still running') });

  const { code, stdout } = await errand(['resume', 'last', '--json'], { env });
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { status: 'done', answer: 'Ordered', steps: 5 }]);
  expect(model.prompts[3]).toMatch(UNSURE);
  expect(model.prompts[3]).toContain('Be brief.');
  expect(screenIn(model.prompts[3])).toContain(`Cookie: ${site.orders[0].cookie}\nKept: dark mug`);
  expect(model.prompts[4]).toContain('Held back');
  expect(site.orders).toHaveLength(1);
  const listed = await errand(['runs', 'list', '--json'], { env });
  expect(JSON.parse(listed.stdout)).toMatchObject([{ status: 'done', run: JSON.parse(stdout).run }]);
});

test('after a limit it has its history, notes and steps, new ids and fresh limits', async () => {
  const note = `<thought>Worth keeping.</thought>${action('remember("The mug is blue")')}`;
  const first = await rig.run('/enter', [OPEN_FORM, note, FILL], { maxSteps: 3 });
  expect(first.cause).toBe('max-steps');
  expect(statSync(fileOf(first.run, 'state.json')).mode & 0o777).toBe(0o600);

  const second = await resume(first.run, [action('click(3)'), FILL, action('wait(0)')], { message: 'Hurry.' });
  expect(second).toMatchObject({ run: first.run, cause: 'max-steps', steps: 6 });
  expect(second.usage.inputTokens).toBeGreaterThan(first.usage.inputTokens * 1.5);
  const [prompt] = second.prompts;
  const before = first.prompts[2];
  expect(prompt).toContain(before.slice(0, before.indexOf('Your notes')));
  for (const text of ['Worth keeping.', RESUMED, 'Hurry.']) {
    expect(prompt).toContain(text);
  }
  expect(prompt.match(/The mug is blue/g)).toHaveLength(2);
  expect(screenIn(prompt)).toMatch(/\[4\] textbox "Name" \[5\]/);
  expect(second.prompts[1]).toContain('Control 3 is gone');

  const third = await resume(first.run, [DONE]);
  expect(third.prompts[0].split(RESUMED)).toHaveLength(3);
  expect(third.prompts[0]).toContain('Hurry.');
  expect(existsSync(fileOf(first.run, 'state.json'))).toBe(false);
  expect(await resume(first.run, [])).toMatchObject({ status: 'done', answer: 'Ordered', steps: 7, prompts: [] });
});

test('a message answers the question that the run ended on', async () => {
  const first = await rig.run('/form', [action('ask_user("Which name?")')], { session: 'desk' });
  expect(first.status).toBe('needs_user');
  const { prompts } = await resume(first.run, [DONE], { message: 'Maya Lind' });
  expect(prompts[0].replace(/\s+/g, ' ')).toContain(
    `ask_user("Which name?") </action> ${says('effects/user-answered', { answer: 'Maya Lind' })}`,
  );
  expect(prompts[0]).not.toMatch(/may or may not|Earlier task/);
  const next = await rig.run('/form', [DONE], { session: 'desk' });
  expect(next.prompts[0].match(/Outcome.*/g)).toEqual(['Outcome (done): Ordered']);
});

test('an interrupted subgoal goes on knowing what it had done', async () => {
  const plan = JSON.stringify({ next: 'plan', subgoals: [{ goal: 'Open the form' }, { goal: 'Send it' }] });
  const keep = '{"next":"keep"}';
  const options = { strategy: 'planned', graph: false, verify: false, reflect: false, maxSteps: 3 };
  const first = await rig.run('/enter', [plan, OPEN_FORM, action('done("It is open")'), keep, SEND], options);
  expect(first.cause).toBe('max-steps');
  const { status, prompts } = await resume(first.run, [keep, DONE, keep, DONE]);
  expect(status).toBe('done');
  for (const text of ['Task: Send it', 'It is open', 'click(control("button", "Send"))']) {
    expect(prompts[1]).toContain(text);
  }
  expect(prompts[1]).not.toContain('control("link", "Order form")');
});

test('steps that were summarised stay summarised', async () => {
  const reply = (request, index) =>
    textOf(request).includes('"summary"')
      ? '{"summary":"Typed many names."}'
      : `<thought>${'Some thought. '.repeat(70)}</thought>${action(`type(control("textbox", "Name"), "n${index}n")`)}`;
  const first = await rig.run('/form', reply, { maxSteps: 12, window: 4000 });
  expect(first.prompts.at(-1)).toContain('Typed many names.');
  const { prompts } = await resume(first.run, [DONE]);
  expect(prompts[0]).toContain('Typed many names.');
  expect(prompts[0]).not.toContain('n0n');
});

test('a torn last line loses only itself, and a copied journal resumes on another machine', async () => {
  const first = await rig.run('/form', [FILL, SEND], { maxSteps: 2, allowPath: tempDir() });
  const path = fileOf(first.run);
  const bytes = readFileSync(path);
  truncateSync(path, bytes.lastIndexOf('{"type":"called"') + 30);
  const journal = readFileSync(path, 'utf8');

  const elsewhere = createErrand({ cwd: tempDir(), env: cleanEnv() });
  onTestFinished(() => elsewhere.close());
  expect(() => elsewhere.resume('../other', { journal })).toThrow('cannot be resumed');
  for (const [on, options] of [[rig.errand], [elsewhere, { journal }]]) {
    const events = [];
    const result = await resume(first.run, [DONE], { ...options, onEvent: (event) => events.push(event) }, on);
    expect(result).toMatchObject({ run: first.run, status: 'done', steps: 3 });
    expect(result.prompts[0]).toMatch(UNSURE);
    expect(events[0]).toMatchObject({ type: 'resumed', settings: { maxSteps: 2 } });
    expect(events[0].settings.allowPath).toHaveLength(options ? 0 : 1);
  }
});

test.skipIf(!existsSync('/dev/full'))(
  'on a full disk nothing is sent unrecorded, and the run resumes once there is room',
  async () => {
    site.orders.length = 0;
    let path;
    const onEvent = (event) => {
      path ??= fileOf(event.run);
      if (event.type !== 'decided' || event.step !== 2) return;
      renameSync(path, `${path}.kept`);
      symlinkSync('/dev/full', path);
    };
    const first = await rig.run('/form', [FILL, SEND], { onEvent });
    expect(first).toMatchObject({ status: 'failed', error: 'setup', answer: expect.stringContaining('disk is full') });
    expect(site.orders).toEqual([]);
    rmSync(path);
    renameSync(`${path}.kept`, path);

    const { status, prompts } = await resume(first.run, [FILL, SEND, DONE]);
    expect(prompts[0]).toContain('Not run: click(control("button", "Send")).');
    expect([status, site.orders]).toMatchObject(['done', [{ name: 'Maya' }]]);
  },
);

test('a credential is not stored, so it must be given again; cookies need not be stored either', async () => {
  const basicAuth = 'maya:hunter2@intranet.test';
  const first = await rig.run('/enter', [OPEN_FORM], { maxSteps: 1, basicAuth, keepCookies: false });
  expect(readFileSync(fileOf(first.run), 'utf8')).not.toContain('hunter2');
  expect(existsSync(fileOf(first.run, 'state.json'))).toBe(false);
  await expect(resume(first.run, [DONE])).rejects.toThrow('had --basic-auth');
  expect(screenIn((await resume(first.run, [DONE], { basicAuth })).prompts[0])).toContain('Cookie: none');
  await expect(resume('nonesuch', [])).rejects.toThrow('There is no run "nonesuch"');
});
