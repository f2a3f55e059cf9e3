import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { findId, idOf } from '../browser/rig.ts';

export const CASES_FOLDER = fileURLToPath(new URL('.', import.meta.url));
const MAX_SCROLLS = 30;
const quote = JSON.stringify;

export function callFor(step, screen) {
  const id = () => idOf(screen, step.target);
  if (step.do === 'dialog')
    return `dialog(${step.accept ? 'True' : 'False'}${step.text ? `, ${quote(step.text)}` : ''})`;
  if (step.do === 'switchTab') return `switch_tab(${quote(step.target)})`;
  if (step.do === 'press') return `press(${quote(step.text)}${step.target ? `, ${id()}` : ''})`;
  if (step.do === 'scroll') return `scroll("down"${step.target ? `, ${id()}` : ''})`;
  if (step.do === 'drag') return `drag(${id()}, ${idOf(screen, step.to)})`;
  return `${step.do}(${id()}${step.text === undefined ? '' : `, ${quote(step.text)}`})`;
}

/** Does a case's steps through `errand mcp`, with no waits, and checks what is shown and what the page reports. */
export async function playCase(mcp, site, { id, page, steps, mustShow, mustNotShow, expect: value }) {
  site.reports.delete(id);
  await mcp.act(`navigate("${site.origin}/${page}")`);
  let screen = await mcp.observe();
  for (const text of mustShow) expect(screen).toContain(text);
  for (const text of mustNotShow) expect(screen).not.toContain(text);
  for (const step of steps) {
    let tries = step.until ? MAX_SCROLLS : 1;
    do {
      const reply = await mcp.call('act', { calls: callFor(step, screen) });
      expect(reply.isError, reply.text).toBe(false);
      screen = reply.text;
    } while (--tries && !findId(screen, step.until));
  }
  await expect.poll(() => site.reports.get(id), { message: screen }).toBe(value);
  if (/\| tab \d of/.test(screen)) await mcp.act('close_tab()');
}
