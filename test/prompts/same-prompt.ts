import { expect, onTestFinished } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';

export const TASK = 'Count the mugs.';
const HOUSE = {
  layer: '- Mind the gap.',
  saved: '- Never choose express delivery.',
  note: 'Never POST anything.',
  language: 'Klingon',
};

/** The role that a request is for, by a field that only its reply has. */
const FIELDS = {
  planner: 'next',
  graph: 'after',
  evaluator: 'confirmed',
  reflector: 'looping',
  scripter: 'code',
  judge: 'passed',
  extractor: 'mugs',
  query: 'query',
  fusion: 'advice',
  lesson: 'worked',
  facts: 'facts',
  'subgoal-summary': 'summary',
};
const EDIT = 'Shout it.';
/** These only condense text, and so get no rules and no note. */
const CONDENSING = ['fusion', 'lesson', 'facts', 'subgoal-summary', 'summary'];
const SOUGHT = 'the painted sign';
const LONG = 'Mugs hang on hooks. '.repeat(60);
/** A suite's memory is frozen, so a trial learns nothing. */
const LEARNING = ['lesson', 'facts', 'subgoal-summary'];
/** A rehearsal comes to these. Any other role is rendered with samples. */
const REHEARSED = ['agent', 'planner', 'graph', 'scripter', 'evaluator'];

const roleOf = (prompt) => {
  const schema = /\{"type":"object".*$/.exec(prompt)?.[0];
  const role = schema ? Object.keys(FIELDS).find((one) => schema.includes(`"${FIELDS[one]}"`)) : 'agent';
  if (role === 'agent' && prompt.includes(SOUGHT) && !prompt.includes(TASK)) return 'grounding';
  if (role === 'subgoal-summary' && prompt.includes(LONG.slice(0, 40))) return 'summary';
  return role === 'scripter' && prompt.includes(EDIT) ? 'edit' : role;
};

/** Steps that call on the roles `edit` and `extractor`, and then get nowhere, which calls on the reflector. */
export const DETOUR = [
  `edit_text(control("textbox", "Sign"), "${EDIT}")`,
  'extract("the mugs", {"type": "object", "properties": {"mugs": {"type": "string"}}})',
  ...['A', 'B', 'C'].map((name) => `click(control("button", "${name}"))`),
];

/** A step that calls on the role `grounding`. */
export const POINTING = [`click(at("${SOUGHT}"))`];

/** Steps that outgrow a small context window, which calls on the role `summary`. */
export const RAMBLING = Array.from({ length: 9 }, (_, step) => `type(control("textbox", "Sign"), "${LONG}${step}")`);

/** A plan with a subgoal off the screen and one on it. A new run starts the script again. */
function replies(steps) {
  let plans = 0;
  let taken = 0;
  const subgoals = [{ goal: 'Add up.', off_screen: true }, { goal: '‹goal›' }];
  const of = {
    agent: () => action(steps[taken++ % (steps.length + 1)] ?? 'done("Three")'),
    planner: (prompt) => {
      plans = prompt.includes('"enum":["plan","fail"]') ? 1 : plans + 1;
      return JSON.stringify(plans === 1 ? { next: 'plan', subgoals } : { next: plans === 2 ? 'keep' : 'finish' });
    },
    graph: () =>
      JSON.stringify({
        subgoals: [
          { id: 1, after: [] },
          { id: 2, after: [1] },
        ],
      }),
    scripter: () => JSON.stringify({ code: 'done("3")' }),
    evaluator: () => JSON.stringify({ reason: 'So it is.', verdict: 'confirmed' }),
    reflector: () => JSON.stringify({ advice: 'Go on.', verdict: 'on_course' }),
    edit: () => JSON.stringify({ code: 'text = text.upper()' }),
    extractor: () => JSON.stringify({ mugs: 'Three' }),
    query: () => JSON.stringify({ query: 'mugs' }),
    fusion: () => JSON.stringify({ advice: 'Count them.' }),
    lesson: () => JSON.stringify({ worked: 'Counting.', failed: '' }),
    facts: () => JSON.stringify({ facts: [] }),
    'subgoal-summary': () => JSON.stringify({ summary: 'It counted.' }),
    summary: () => JSON.stringify({ summary: 'It typed.' }),
    grounding: () => JSON.stringify({ x: 20, y: 20 }),
    judge: () => JSON.stringify({ reason: 'So it is.', passed: true }),
  };
  return (prompt) => of[roleOf(prompt)](prompt);
}

const withoutClock = (text) => text.replace(/(\w{3} )?\d{4}-\d\d-\d\d( \d\d:\d\d)?/g, 'NOW');

/** The messages of what `render` prints. */
const messagesIn = (text) =>
  withoutClock(text)
    .split(/\n--- \w+ ---\n/)
    .flatMap((part) => part.trim() || []);

const textOf = (content) => (typeof content === 'string' ? content : content.map(({ text = '' }) => text).join(''));

const messagesOf = ({ messages }) => messages.map(({ content }) => withoutClock(textOf(content)));

/** Does one task by `run` and by `eval`, under rules from a layer, a store and a note, and holds `render` to both. */
export async function expectSamePrompts(flags, roles, steps = []) {
  const site = await serveSite({
    '/': '<title>Shop</title><p>Three mugs</p><textarea aria-label=Sign>Open</textarea>',
    '/search': (_request, response) => {
      const results = [{ title: 'Mugs', url: 'https://mugs.test/', content: 'Count them.' }];
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ results }));
    },
  });
  const model = await mockModel(replies(steps));
  onTestFinished(() => Promise.all([site.close(), model.close()]));
  const suite = { tasks: [{ task: TASK, expect: { judge: 'It counted.' } }] };
  const options = {
    cwd: tempDir({
      '.errand/prompts/behaviour.md': `{% include "behaviour" %}\n${HOUSE.layer}\n`,
      'suite.json': JSON.stringify(suite),
    }),
    env: { ERRAND_HOME: tempDir({ 'behaviour.md': `${HOUSE.saved}\n` }) },
  };
  const all = [...model.args, '--url', site.origin, '--note', HOUSE.note, '--language', HOUSE.language];
  all.push(...flags.map((flag) => flag.replace('SITE', site.origin)));
  async function command(...args) {
    const { code, stdout, stderr } = await errand([...args, ...all], options);
    expect(code, stderr).toBe(0);
    const prompts = model.prompts.splice(0);
    return {
      stdout,
      sent: model.requests
        .splice(0)
        .map((request, at) => ({ role: roleOf(prompts[at]), messages: messagesOf(request) })),
    };
  }

  const nameOf = (role) => (role === 'agent' ? 'request' : `roles/${role}`);
  // These come first, as a run may leave a memory, and the next is then offered the calls that search it.
  const samples = {};
  for (const role of roles.filter((one) => REHEARSED.includes(one)))
    samples[role] = await command('prompts', 'render', nameOf(role), '--task', TASK);
  const evaluated = (await command('eval', 'suite.json', '--no-cache')).sent;
  const learning = roles.includes('lesson') ? ['--learn'] : [];
  const { sent } = await command('run', TASK, ...learning);
  expect(evaluated.slice(0, -1)).toEqual(sent.filter(({ role }) => !LEARNING.includes(role)));
  expect(new Set([...sent, ...evaluated].map(({ role }) => role))).toEqual(new Set([...roles, 'judge']));
  // Grounding only gives a point, in no language.
  for (const { role, messages } of [...sent, ...evaluated].filter(({ role }) => role !== 'grounding')) {
    for (const part of CONDENSING.includes(role) ? [HOUSE.language] : Object.values(HOUSE))
      expect(messages.join('\n').split(part), `${role}: ${part}`).toHaveLength(2);
  }

  for (const role of roles) {
    const { messages } = sent.find((request) => request.role === role);
    const recorded = await command('prompts', 'render', nameOf(role), '--run', 'last');
    // A provider joins the messages that only a cache point divides.
    expect(messagesIn(recorded.stdout).join('\n\n'), role).toBe(messages.join('\n\n'));
    const sample = samples[role];
    if (!sample) continue;
    // With no run to go by, only the page and the work so far differ: not what comes before the task or after the rules.
    const fixed = (texts) => {
      const text = texts.join('\n');
      return [text.slice(0, text.indexOf(TASK)), role === 'agent' ? '' : text.slice(text.indexOf(HOUSE.layer))];
    };
    expect(fixed(messagesIn(sample.stdout)), role).toEqual(fixed(messages));
  }
}

export const PLANNED = [...REHEARSED, 'query', 'fusion', ...LEARNING];
