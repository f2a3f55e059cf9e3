import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createErrand } from 'errand-agent';
import { expect, onTestFinished, test } from 'vitest';
import { cleanEnv, errand, tempDir } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { serveSite } from '../support/site.ts';

const PASSWORD = 'swordfish-9';

test("a client's calls replay with other values, and a form that is refused on the way fails", async () => {
  const names = [];
  const site = await serveSite({
    '/': '<form action=/add method=post><input aria-label=Name oninput="form.action = \'/add?\' + value"><input aria-label=Password type=password><button>Add</button></form>',
    '/add'({ url }) {
      const name = url.split('?')[1].toLowerCase();
      const says = names.includes(name) ? 'That name is taken' : 'User added successfully';
      names.push(name);
      return `<title>Users</title><p>${says}</p><input aria-label=Search><a href=/item>mug</a>`;
    },
    '/item': '<a href=/about>MAYA</a>',
    '/about': '<h1>Profile</h1>',
  });
  const env = { ERRAND_HOME: tempDir(), ERRAND_SECRET_PW: PASSWORD };
  const mcp = await connectMcp(['--url', site.origin], env);
  onTestFinished(() => Promise.all([mcp.close(), site.close()]));
  await mcp.act('type(1, "Maya")\ntype_secret(2, "PW")\nclick(3)');
  await mcp.act('type(control("textbox", "Search"), "Mug")\nclick(control("link", "mug"))');
  await mcp.act('click(control("link", "MAYA"))');

  // The client is still connected.
  const [run] = readdirSync(join(env.ERRAND_HOME, 'runs'));
  expect((await errand(['runs', 'export', 'last'], { env })).stdout).toBe(`# errand-script: 1
# url: ${site.origin}

name = "Maya"
search = "Mug"

type(control("textbox", "Name"), name)
type_secret(control("textbox", "Password"), "PW")
click(control("button", "Add"))
expect_sent("POST /add", status=200, page="/add")
expect("User added successfully")
type(control("textbox", "Search"), search)
click(control("link", search))
click(control("link", "MAYA"))
expect("Profile")
`);
  await mcp.close();
  expect(readFileSync(join(env.ERRAND_HOME, 'runs', run, 'journal.jsonl'), 'utf8')).not.toContain(PASSWORD);

  const own = createErrand({ cwd: tempDir(), env: cleanEnv(env) });
  onTestFinished(() => own.close());
  await expect(async () => own.resume(run).result).rejects.toThrow('calls from a client');
  const replay = (name) => own.replay(run, { values: { name }, scriptWait: 0 }).result;
  expect(await replay('Tom')).toMatchObject({ status: 'done' });
  const refusal = 'the site says "That name is taken". The screen was "Users".';
  expect(await replay('Tom')).toMatchObject({ status: 'failed', answer: expect.stringContaining(refusal) });
  expect(names).toEqual(['maya', 'tom', 'tom']);
});
