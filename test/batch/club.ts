import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startErrand, tempDir } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';

export const PASSWORD = 'fern-and-Flint-9';

const BOOK = `name = "Maya"
type(control("textbox", "Name"), name)
click(control("button", "Book"))
done(text("Booked"))
`;

const SIGN_IN = 'type_secret(control("textbox", "Password"), "CLUB")\nclick(control("button", "Sign in"))\n';

/**
 * A site that books for members, and a folder with `rows.csv`, `book.py` and `sign-in.py`. A session lasts for
 * `club.lasts` bookings. `club.booked` are the forms that arrived, and `club.answer` may break the reply to one.
 */
export async function openClub(rows, { isPublic = false } = {}) {
  const club = { booked: [], sessions: new Map(), lasts: Number.POSITIVE_INFINITY, answer() {}, home: tempDir() };
  const go = (response, location) => void response.writeHead(303, { location }).end();
  const sessionOf = (request) => /session=(\w+)/.exec(request.headers.cookie)?.[1];
  const isIn = (request) => isPublic || club.sessions.get(sessionOf(request)) > 0;
  const site = await serveSite({
    '/': (request, response) =>
      isIn(request)
        ? '<title>Book</title><form method=post action=/book><label>Name <input name=name></label><label>Seats <input name=seats></label><button>Book</button></form>'
        : go(response, '/login'),
    async '/login'(request, response) {
      if (new URLSearchParams(await text(request)).get('password') !== PASSWORD) {
        return '<title>Members</title><form method=post><label>Password <input type=password name=password></label><button>Sign in</button></form>';
      }
      const session = `ticket${club.sessions.size}kqzv`;
      club.sessions.set(session, club.lasts);
      return go(response.setHeader('set-cookie', `session=${session}; HttpOnly`), '/');
    },
    async '/book'(request, response) {
      if (!isIn(request)) return go(response, '/login');
      if (!isPublic) club.sessions.set(sessionOf(request), club.sessions.get(sessionOf(request)) - 1);
      const { name, seats } = Object.fromEntries(new URLSearchParams(await text(request)));
      club.booked.push(name + seats);
      await club.answer(name, response);
      return response.headersSent ? undefined : `<title>Thanks</title><dl><dt>Booked<dd>For ${name}</dl>`;
    },
  });
  onTestFinished(site.close);
  const header = `# errand-script: 1\n# url: ${site.origin}/\n`;
  club.origin = site.origin;
  club.cwd = tempDir({ 'rows.csv': rows, 'book.py': header + BOOK, 'sign-in.py': header + SIGN_IN });
  club.start = (args, env = {}) => {
    const started = startErrand(args, {
      cwd: club.cwd,
      env: { ERRAND_HOME: club.home, ERRAND_SECRET_CLUB: PASSWORD, ...env },
    });
    onTestFinished(() => void started.child.kill('SIGKILL'));
    return started;
  };
  club.startBatch = (args = [], env = {}) => {
    const work = args.includes('--task') ? [] : ['--script', 'book.py', '--no-heal'];
    const here = args.includes('--queue') || args.includes('--concurrency') ? [] : ['--concurrency', '1'];
    return club.start(['batch', 'rows.csv', ...work, '--out', 'out.csv', '--json', ...here, ...args], env);
  };
  club.batch = async (args, env) => {
    const ended = await club.startBatch(args, env).ended;
    return { ...ended, ...(ended.stdout && JSON.parse(ended.stdout)) };
  };
  return club;
}
