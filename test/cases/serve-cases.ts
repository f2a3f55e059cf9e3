import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveSite } from '../support/site.ts';

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');

export const CASES = JSON.parse(read('cases.json'));

/** Serves the pages, each through `change`. `reports` maps a case's id to the last value that its page reported. */
export async function serveCases(change = (html) => html) {
  const reports = new Map();
  const pages = readdirSync(new URL('.', import.meta.url)).filter((name) => name.endsWith('.html'));
  const site = await serveSite({
    ...Object.fromEntries(pages.map((name) => [`/${name}`, () => change(read(name))])),
    '/report': (_request, _response, { searchParams }) => {
      reports.set(searchParams.get('case'), searchParams.get('value'));
      return 'ok';
    },
    '/slow': (_request, _response, { searchParams }) => sleep(Number(searchParams.get('ms')), 'ok'),
    '/poll': () => undefined,
  });
  return { ...site, reports };
}
