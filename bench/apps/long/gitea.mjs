// Thirty-two open issues on two pages, six of them to change.
import { ADMIN } from '../gitea/seed.mjs';
import { changeAndTell } from '../lib/checks.mjs';

const GOODS = ['mug', 'lamp', 'apron', 'blanket', 'trowel', 'candle', 'tray', 'towel'];
const FAULTS = ['arrived broken', 'never came', 'was the wrong colour', 'was charged twice'];
const LIMIT = 120;

// A new repository numbers its issues from 1.
const requests = Array.from({ length: 32 }, (_, index) => ({
  number: index + 1,
  euros: ((index * 53) % 139) + 8,
  about: `${GOODS[index % GOODS.length]} ${FAULTS[index >> 3]}`,
}));

async function prepare({ origin }) {
  async function post(path, body) {
    const headers = {
      authorization: `Basic ${btoa(`${ADMIN.username}:${ADMIN.password}`)}`,
      'content-type': 'application/json',
      sudo: 'maya',
    };
    const reply = await fetch(`${origin}/api/v1${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${path}: ${reply.status} ${await reply.text()}`);
  }
  await post('/orgs/lantern/repos', { name: 'refunds', description: 'What customers ask back', auto_init: true });
  await post('/repos/lantern/refunds/labels', { name: 'needs approval', color: '#fbca04' });
  for (const { euros, about } of requests) {
    await post('/repos/lantern/refunds/issues', { title: `Refund of ${euros} euros: ${about}` });
  }
}

export const task = changeAndTell({
  id: 'flag-refunds',
  start: '/lantern',
  prepare,
  task: `In the repository refunds, give the label "needs approval" to every open request for more than ${LIMIT} euros. Then tell me how many euros all the open requests come to.`,
  expect: () =>
    Object.fromEntries(
      requests
        .filter(({ euros }) => euros > LIMIT)
        .map(({ number }) => [`issue/refunds#${number}`, { labels: 'needs approval' }]),
    ),
  truth: () => requests.reduce((sum, { euros }) => sum + euros, 0),
  reference: `
    import re
    amounts = []
    for page in (1, 2):
    \tnavigate(f"/lantern/refunds/issues?page={page}")
    \ttext = read()
    \tif text.startswith("Part 1 of 2"):
    \t\ttext += read(2)
    \tfound = re.findall(r"(Refund of (\\d+) euros: [a-z ]+[a-z]) \\(", text)
    \tamounts += [int(euros) for _, euros in found]
    \tfor title, euros in found:
    \t\tif int(euros) > ${LIMIT}:
    \t\t\tcheck(control("checkbox", f'Check/Uncheck "{title}"'))
    \tclick(control("button", "Label"))
    \tclick(control("menuitem", "needs approval"))
    assert len(amounts) == 32
    done(str(sum(amounts)))`,
});
