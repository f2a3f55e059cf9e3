import { afterAll } from 'vitest';
import { connectMcp } from '../support/mcp.ts';
import { serveSite } from '../support/site.ts';

/** The screen in a reply of `act`, without the effects before it. */
export const screenOf = (reply) => reply.slice(reply.search(/^Page: /m));

export function findId(reply, name) {
  const controls = [...screenOf(reply).matchAll(/\[(\d+)\] \w+ ("(?:[^"\\]|\\.)*")/g)];
  return controls.find((control) => JSON.parse(control[2]) === name)?.[1];
}

export function idOf(reply, name) {
  const id = findId(reply, name);
  if (!id) throw new Error(`No control is named "${name}" in:\n${reply}`);
  return id;
}

/** One `errand mcp` and one site for a test file. In a call given to `act`, `@{Name}` is that control's id. */
export async function startRig(args = [], routes = {}, env = {}) {
  const [site, mcp] = await Promise.all([serveSite(routes), connectMcp(args, env)]);
  afterAll(() => Promise.all([mcp.close(), site.close()]));
  let last = '';
  let pages = 0;
  async function act(calls) {
    last = await mcp.act(calls.replace(/@\{(.*?)\}/g, (_, name) => idOf(last, name)));
    return last;
  }
  /** Serves `html` as a page of its own, and returns its address. */
  function page(html, origin = site.origin) {
    routes[`/${++pages}`] = `<!doctype html>${html}`;
    return `${origin}/${pages}`;
  }
  return { site, mcp, act, page, show: async (html) => screenOf(await act(`navigate("${page(html)}")`)) };
}
