import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { findId, idOf } from '../browser/rig.ts';

const MAX_SCROLLS = 30;
const REPORT_MS = 5000;
const CALL_NAMES = { doubleClick: 'double_click', rightClick: 'right_click', selectText: 'select_text' };
const quote = JSON.stringify;

export function callFor(step, screen, folder?) {
  const id = () => idOf(screen, step.target);
  if (step.do === 'dialog')
    return `dialog(${step.accept ? 'True' : 'False'}${step.text ? `, ${quote(step.text)}` : ''})`;
  if (step.do === 'switchTab') return `switch_tab(${quote(step.target)})`;
  if (step.do === 'press') return `press(${quote(step.text)}${step.target ? `, ${id()}` : ''})`;
  if (step.do === 'scroll') return `scroll("down"${step.target ? `, ${id()}` : ''})`;
  if (step.do === 'drag') return `drag(${id()}, ${idOf(screen, step.to)})`;
  if (step.do === 'append') return `type(${id()}, ${quote(step.text)}, append=True)`;
  if (step.do === 'upload' && folder) return `upload(${id()}, ${quote(join(folder, step.text))})`;
  if (step.keys) return `click(${id()}, keys=${quote(step.keys)})`;
  return `${CALL_NAMES[step.do] ?? step.do}(${id()}${step.text === undefined ? '' : `, ${quote(step.text)}`})`;
}

/** Does a case's steps through `errand mcp`, with no waits, and checks what is shown and what the page reports. */
export async function playCase(mcp, site, { id, page, folder, steps, mustShow, mustNotShow, expect: value }) {
  site.reports.delete(id);
  await mcp.act(`navigate("${site.origin}/${page}")`);
  let screen = await mcp.observe();
  for (const text of mustShow) expect(screen).toContain(text);
  for (const text of mustNotShow) expect(screen).not.toContain(text);
  for (const step of steps) {
    if (step.do === 'see') {
      expect(screen).toMatch(step.text ?? new RegExp(step.pattern));
      continue;
    }
    let tries = step.until ? MAX_SCROLLS : 1;
    do {
      const calls = callFor(step, screen, folder);
      const reply = await mcp.call('act', { calls, whole: true });
      if (process.env.SHOW_REPLIES) console.log(`> ${calls}\n${reply.text}`);
      expect(reply.isError, reply.text).toBe(false);
      screen = reply.text;
    } while (--tries && !findId(screen, step.until));
  }
  await vi.waitFor(() => expect(site.reports.get(id), screen).toBe(value), REPORT_MS);
  if (/\| tab \d of/.test(await mcp.observe())) await mcp.act('close_tab()');
}
