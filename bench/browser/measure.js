import { setTimeout as sleep } from 'node:timers/promises';
import { TOOLS, VIEWPORT } from './tools.js';

export const WAITS = { '300 ms fetch': 'fetch?ms=300', '1.2 s fetch': 'fetch?ms=1200', '300 ms timer': 'timer?ms=300' };

async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

/** Starts a tool, and times that up to its first screen. */
export async function coldStart(name, origin, place) {
  const { ms, value } = await timed(async () => {
    const tool = await TOOLS[name](place);
    await tool.goto(`${origin}/_/viewport`);
    return { tool, screen: await tool.observe() };
  });
  if (!value.screen.includes(`viewport=${VIEWPORT}`)) throw new Error(`${name} shows: ${value.screen}`);
  return { ms, tool: value.tool };
}

/** Each click's time to the next screen, and how long after the result that came; `late` is absent if it was stale. */
export async function clicks(tool, url, count) {
  await tool.goto(url);
  const samples = [];
  for (let n = 1; n <= count; n++) {
    const before = await tool.observe();
    await sleep(Math.random() * 17); // No fixed phase against the frame clock.
    const { ms, value } = await timed(() => tool.click(before));
    const shownAt = new RegExp(`n=${n} at=(\\d+)`).exec(value)?.[1];
    samples.push({ ms, late: shownAt && Date.now() - Number(shownAt) });
    if (!shownAt) await sleep(1300);
  }
  return samples;
}

/** Each time from filling a field with 20 characters to the next screen, and whether that showed the page's answer. */
export async function fills(tool, url, count) {
  await tool.goto(url);
  const samples = [];
  for (let n = 1; n <= count; n++) {
    const text = `Maya Lindqvist ${10_000 + n}`;
    const before = await tool.observe();
    await sleep(Math.random() * 17);
    const { ms, value } = await timed(() => tool.fill(before, text));
    samples.push({ ms, isFresh: value.includes(`got=${text}.`) });
  }
  return samples;
}

/** The first screen asked for after a page has loaded, and its time. */
export async function firstLook(tool, origin, page) {
  await tool.goto(`${origin}/${page.path}`);
  await sleep(1000);
  const { ms, value: text } = await timed(tool.observe);
  return { ms, text, isWhole: text.includes(page.expect) };
}
