import { text } from 'node:stream/consumers';
import { afterAll } from 'vitest';
import { serveSite } from '../support/site.ts';

/** A site on which people are deactivated, and a script that does so. `posts` is whom it was asked for. */
export async function serveStaff() {
  const posts = [];
  const site = await serveSite({
    '*': '<title>Staff</title><form method=post action=/off><label>Name <input name=name></label><button>Deactivate</button></form>',
    '/off': async (request, response) => {
      posts.push(new URLSearchParams(await text(request)).get('name'));
      return posts.at(-1) === 'Bad Luck' ? void response.writeHead(500).end('Oops') : '<title>Done</title>Switched off';
    },
  });
  afterAll(() => site.close());
  const script = (path = '/', task = 'Deactivate {{ name }}') => `# task: ${task}
# url: ${site.origin}${path}
name = "Maya Lind"
type(control("textbox", "Name"), name)
click(control("button", "Deactivate"))
expect("Switched off", 0.2)
done(name)
`;
  return { ...site, posts, script };
}
