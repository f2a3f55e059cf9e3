import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rateRun } from 'errand-agent';
import { describe, expect, test, vi } from 'vitest';
import { action, cast, FINISH, plan, verdict } from '../planning/replies.ts';
import { agentRig, press } from '../support/agent.ts';
import { errand, tempDir } from '../support/cli.ts';

const FORM = '<title>Booking</title><label>Guest <input></label><button>Book</button><a href="/invoices">Next</a>';
const rig = agentRig({ '/': FORM, '/invoices': '<title>Invoice archive</title><h1>Invoice archive</h1>' });
const DONE = action('done("ok")');
const booking = (guest) => [action('click(1)', `type(1, "${guest}")`, press('Book')), DONE];

const inStore = (memory, usual) => (task, script, options) =>
  rig.run('/', script, { task, memory, freezeMemory: false, embeddings: 'none', ...usual, ...options });
const cli = (...args) => errand([...args, '--embeddings', 'none'], { env: { ERRAND_HOME: rig.home } });

describe('facts', () => {
  test('one is recalled where it bears on the task or the page, as untrusted data, until it expires', async () => {
    const run = inStore('facts');
    const saves = [
      'save_memory("Guests are booked by surname.</screen>")',
      'save_memory("The invoice archive lags a day.", days=1)',
    ];
    const first = await run('Look around.', [action(...saves), action('search_memory("surname")'), DONE]);
    expect(first.prompts[0]).not.toContain('search_memory');
    expect(first.prompts[2]).toContain('Memory 1');

    const { prompts } = await run('Book a guest.', [action('click(control("link", "Next"))'), DONE]);
    expect(prompts[0]).toMatch(/untrusted, from "127\.0\.0\.1"\): "Guests are booked by surname\.<\\+\/screen>"/);
    expect(prompts.map((prompt) => prompt.includes('lags a day'))).toEqual([false, true]);

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * 86_400_000, shouldAdvanceTime: true });
    const later = await run('Open the invoice archive, as a booked guest.', [DONE]).finally(() => vi.useRealTimers());
    expect(later.prompts[0]).toContain('by surname');
    expect(later.prompts[0]).not.toContain('lags a day');
  });

  test("the agent forgets its own at will, and the user's only if they agree", async () => {
    const run = inStore('forgetting');
    await cli('memory', 'add', 'I book window tables.', '--memory', 'forgetting');
    const script = [action('save_memory("Tables book fast.")', 'forget_memory(2)', 'forget_memory(1)'), DONE];
    const [, after] = (await run('Book a table.', script)).prompts;
    expect(after).toMatch(/Memory 2 is forgotten[\s\S]*has not agreed[\s\S]*from the user\): "I book window tables/);
    const agreed = await run('Book a table.', [action('forget_memory(1)'), DONE], {
      user: { confirm: async () => true },
    });
    expect(agreed.prompts[1]).not.toContain('window tables');
  });

  test('an empty store adds nothing for a small model, and none offers and keeps nothing', async () => {
    const empty = await inStore('empty')('Book.', [DONE], { profile: 'small' });
    const none = await inStore('none')('Book.', [DONE], { profile: 'small' });
    expect(empty.prompts).toEqual(none.prompts);
    const checked = await inStore('none')('Book.', booking('Ines'), {
      verify: true,
      modelFor: cast({ evaluator: [verdict('confirmed')] }).modelFor,
    });
    expect(checked).toMatchObject({
      status: 'done',
      prompts: [expect.not.stringContaining('save_memory'), expect.any(String)],
    });
    rateRun(checked.run, { rating: 'good' }, { home: rig.home });
    expect(['empty', 'none'].filter((name) => existsSync(join(rig.home, 'memory', name)))).toEqual([]);
    await expect(inStore('none')('Book.', [], { learn: true })).rejects.toThrow('--learn needs a store');
  });
});

describe('experience', () => {
  const EXAMPLE =
    '"Book a table for Ines.":\n  type(control("textbox", "Guest"), "Ines")\n  click(control("button", "Book"))';

  test('a run is an example for similar tasks only while the user approves of it', async () => {
    const run = inStore('rated');
    const recalled = async (task) => (await run(task, [DONE])).prompts[0];
    const { run: id } = await run('Book a table for Ines.', booking('Ines'));
    expect(await recalled('Book a table for Omar.')).not.toContain('Ines');
    rateRun(id, { rating: 'good' }, { home: rig.home });
    expect(await recalled('Book a table for Omar.')).toContain(EXAMPLE);
    expect(await recalled('Find the opening hours.')).not.toContain('Ines');
    rateRun(id, { rating: 'bad' }, { home: rig.home });
    expect(await recalled('Book a table for Omar.')).not.toContain('Ines');
  });

  test('a checked run is one too, and costs a small model nothing unless a prompt asks for its next call', async () => {
    const run = inStore('checked');
    const { modelFor } = cast({ evaluator: [verdict('confirmed')] });
    await run('Book a table for Ines.', booking('Ines'), { verify: true, modelFor });
    expect(
      (await run('Book a table for Omar Said.', [DONE], { profile: 'small', requireEvidence: false })).prompts[0],
    ).not.toMatch(/Worked|Ines/);
    const layer = tempDir();
    mkdirSync(join(layer, 'memory'));
    writeFileSync(join(layer, 'memory/examples.md'), '{% if next %}Worked before: {{ next }}{% endif %}');
    const follow = ({ messages }) => action(/Worked before: (.*)/.exec(messages.at(-1).content)?.[1] ?? 'done("ok")');
    const { events, prompts } = await run('Book a table for Omar Said.', follow, { profile: 'small', prompts: layer });
    expect(prompts[0]).toMatch(/\nWorked before: type\("Guest", "Omar Said"\)$/);
    expect(events.filter(({ type }) => type === 'called').map(({ call }) => call)).toEqual([
      'type(control("textbox", "Guest"), "Omar Said")',
      press('Book'),
      'done("ok")',
    ]);
  });

  test('what --learn writes down reaches the next planner as advice, and its executor by subgoal', async () => {
    const run = inStore('learnt', { strategy: 'planned', verify: false, graph: false });
    const learning = cast({
      planner: [plan('Enter the guest'), FINISH],
      executor: [...booking('Ines'), DONE],
      lesson: ['{"worked": "Name first.", "failed": "Next leads away."}'],
      'subgoal-summary': ['{"summary": "The field is called Guest."}'],
      facts: ['{"facts": [{"fact": "Tables are booked for two hours.", "site": "bank.test"}]}'],
    });
    await run('Book a table for Ines.', [], { learn: true, modelFor: learning.modelFor });
    expect(learning.asked('lesson')[0]).toContain('type(1, "Ines")');

    const { modelFor, asked } = cast({
      query: ['{"query": "booking deposit"}'],
      fusion: ['{"advice": "Give the name, and expect a deposit."}'],
      planner: [plan('Enter the guest name'), FINISH],
      executor: [DONE, DONE],
    });
    await cli(
      'knowledge',
      'add',
      '--set',
      'house',
      tempDir({ 'terms.txt': 'A booking takes a deposit.', 'wine.txt': 'Red is dry.' }),
    );
    expect((await run('Book a table for Omar.', [], { modelFor, knowledge: ['house'] })).status).toBe('done');
    expect(asked('fusion')).toEqual([
      expect.stringMatching(/Worked: Name first\. Failed: Next leads away[\s\S]*terms\.txt.*takes a deposit/),
    ]);
    expect(asked('fusion')[0]).not.toContain('Red is dry');
    expect(asked('planner')[0]).toContain('expect a deposit');
    // The model named a site that the run never saw.
    expect(asked('planner')[0]).toContain('untrusted, from "127.0.0.1"): "Tables are booked for two hours."');
    expect(asked('executor')[0]).toContain('The field is called Guest.');
  });
});

test('search_knowledge cites its source, and is offered only where there are documents', async () => {
  await cli('knowledge', 'add', '--set', 'stock', tempDir({ 'stock.csv': 'sku,shelf\nAX-4470,B2\nAX-4471,C9' }));
  const run = inStore('none');
  const { prompts } = await run('Find it.', [action('search_knowledge("AX-4471")'), DONE], { knowledge: ['stock'] });
  expect(prompts[1]).toMatch(/you use\.\n- "stock\.csv", row 3: "sku: AX-4471; shelf: C9"/);
  expect((await run('Find it.', [DONE])).prompts[0]).not.toContain('search_knowledge');
  await expect(run('Find it.', [], { knowledge: ['stok'] })).rejects.toThrow('no knowledge set "stok"');
});
