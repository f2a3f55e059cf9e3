import { text } from 'node:stream/consumers';
import { scriptedModel } from 'errand-agent';
import { beforeEach, expect, test } from 'vitest';
import { agentRig } from '../support/agent.ts';

const posts = [];
beforeEach(() => void posts.splice(0));

const page = (title, body) =>
  `<title>${title}</title><nav><a href=/>Home</a> <a href=/jobs/1>Night bus</a> <a href=/jobs/2>Day bus</a>
  <a href=/find>Find a job</a> <a href=/new>New job</a>
  <a href=/lockers>Lockers</a> <a href=/settings>Settings</a> <a href=/profile>Profile</a></nav><main><h1>${title}</h1>${body}</main>`;
const form = (title) => `<form method=post><label>Title <input name=title value="${title}"></label>
  <label>Keywords <input name=tags></label>
  <label>Type <select name=type><option>repair<option>survey</select></label>
  <label>Depot <select name=depot><option>South<option>Harbour</select></label>
  <label>Priority <select name=rank><option>low<option>high</select></label><button>Save job</button></form>`;
const titles = { 1: 'Night bus leaves from the old stop', 2: 'Day bus' };

const rig = agentRig({
  async '*'(request, _, { pathname, searchParams }) {
    const id = /\d+$/.exec(pathname)?.[0];
    if (request.method === 'POST') {
      const fields = Object.fromEntries(new URLSearchParams(await text(request)));
      posts.push({ to: pathname, ...fields });
      if (id) titles[id] = fields.title;
      return page(
        'Saved',
        `<p>${Object.values(fields).join('<p>')}<p class="form-error is-success">Stored.<dialog open>Saved.<button>Save job</button></dialog>
        <script>document.querySelector('dialog').close(); document.querySelector('dialog').showModal();
        document.querySelector('dialog button').onclick = () => fetch('/again', { method: 'POST' })</script>`,
      );
    }
    if (searchParams.get('query_name')) posts.push({ to: 'a saved search' });
    if (pathname === '/find') {
      return page(
        'Find a job',
        '<form><label>Words <input name=w></label><label>Query name <input name=query_name></label></form>',
      );
    }
    if (searchParams.has('oldid')) return page('Day bus', '<p>Driver: Bo Ekman');
    if (id) return page(titles[id], `${form(titles[id])}<a href="?oldid=7">Driver of the day bus</a>`);
    if (pathname === '/lockers') {
      return page(
        'Lockers',
        `<h2>Yard</h2><p>The lock code is 1188.<h2>Wash bay</h2><p>The lock code is 2299.
        <p><button>History</button> Top shelf in use <button>Edit</button><table><thead><tr><th>Locker<th>Updated</thead><tr><td>Top shelf<td>6 minutes ago</table>`,
      );
    }
    if (pathname === '/settings') {
      return page(
        'Manage tags',
        '<form method=post><label>New name <input name=to></label><button>Save</button></form>',
      );
    }
    if (pathname === '/profile') {
      return page(
        'Profile',
        `<form method=post><label>Nickname <input name=nick value=bo></label>
        <label>Life story <textarea name=story></textarea></label><button>Update profile</button></form>`,
      );
    }
    const footer = '<footer>Runs on Depotware version 9.2.1</footer>';
    const news = '<p>Bo put out v1.3 of the router today.<p>Bo put out v1.4 of the router today.';
    if (pathname === '/news') return page('News', news) + footer;
    if (pathname === '/router') return page('Router', news) + footer;
    if (pathname === '/planner') return page('Planner', '<p>Nothing has been put out yet.') + footer;
    if (pathname === '/new') return page('New job', form(''));
    return page('Depot', '<p>We run the Day bus and the Night bus.<p>This page was last edited on 3 May.');
  },
});

function exploreFrom(start, task, ...replies) {
  // Asked to choose a line, this model takes the first, as a small one would.
  const first = ({ constraint }) => constraint.forms[0][0];
  const scripted = scriptedModel((request, at) => replies[at] ?? first(request));
  return rig.run(start, [], {
    task,
    model: { ...scripted, constrained: true },
    profile: ['small'],
    embeddings: 'none',
  });
}

const explore = (...args) => exploreFrom('/', ...args);

test("the site's own version is not that of a thing on it, even on the thing's page", async () => {
  for (const read of [
    (thing) => `get(kind="version", field="${thing} version")`,
    (thing) => `get(kind="program", name="${thing}", field="version")`,
  ]) {
    const newest = (start, thing) => exploreFrom(start, `What is the newest version of the ${thing}?`, read(thing));
    for (const start of ['/news', '/router'])
      expect(await newest(start, 'router')).toMatchObject({ status: 'done', answer: 'v1.4' });
    for (const start of ['/news', '/planner']) expect((await newest(start, 'planner')).status).toBe('failed');
  }
  const own = await exploreFrom(
    '/router',
    'Which version of Depotware is this?',
    'get(kind="version", field="Depotware version")',
  );
  expect(own.answer).toContain('9.2.1');
});

test.each([
  [
    'only names the subject',
    'What size of group fits in the Day bus?',
    'get(kind="bus", name="Day bus", field="capacity")',
  ],
  [
    'is about another page',
    'Find out who last edited the timetable.',
    'get(kind="page", field="last edited timetable")',
  ],
  [
    'is on an old version of the page',
    'Who is the driver of the Day bus?',
    'get(kind="bus", name="Day bus", field="driver")',
  ],
  ['only stands in the row of the subject', 'Where is the Top shelf?', 'get(kind="place", field="Top shelf")'],
  ['is one of two that disagree', 'What is the lock code?', 'get(kind="page", field="lock code")'],
])('a line that %s is no answer, and the search saves nothing', async (_, task, reading) => {
  expect((await explore(task, reading)).status).toBe('failed');
  expect(posts).toEqual([]);
});

test.each([
  [
    'File a high job "Fix the door" for Harbour, with the keyword doors.',
    'create(kind="job", inside="Harbour", set={"title": "Fix the door", "keyword": "doors"})',
    { tags: 'doors', type: 'repair', depot: 'Harbour', rank: 'high' },
  ],
  [
    'Start a survey called "Fix the door".',
    'create(kind="survey", set={"title": "Fix the door"})',
    { tags: '', type: 'survey', depot: 'South', rank: 'low' },
  ],
])('a new record gets all that was said of it, in a blank form, once: %s', async (task, reading, fields) => {
  expect((await explore(task, reading)).status).toBe('done');
  expect(posts).toEqual([{ to: '/new', title: 'Fix the door', ...fields }]);
});

test('of two lines that state what is asked, the one among the words of the question is the answer', async () => {
  const result = await explore('I am at the wash bay. What is the lock code?', 'get(kind="page", field="lock code")');
  expect(result).toMatchObject({ status: 'done', answer: 'The lock code is 2299.' });
});

test("a blank form is not taken for the site's settings", async () => {
  const result = await explore('Rename the site to Garage.', 'update(kind="site", set={"name": "Garage"})', 'New name');
  expect([result.status, posts]).toEqual(['failed', []]);
});

test("a setting that is not there does not go into the user's profile", async () => {
  const result = await explore('Our motto should be "On time".', 'update(kind="motto", set={"text": "On time"})');
  expect([result.status, posts]).toEqual(['failed', []]);
});

test('a correction replaces only the words that were wrong', async () => {
  const task = 'The job about the Night bus should say new stop, not old stop. Correct its title.';
  await explore(task, 'update(kind="job", name="Night bus", set={"title": "new stop"})');
  expect(posts).toMatchObject([{ to: '/jobs/1', title: 'Night bus leaves from the new stop' }]);
});
