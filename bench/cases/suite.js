// The browser cases of test/cases as a suite: the agent gets each one's task text and nothing else.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { serveFolder } from '../support/serve-folder.js';

const FOLDER = fileURLToPath(new URL('../../test/cases/', import.meta.url));
const cases = JSON.parse(readFileSync(`${FOLDER}cases.json`, 'utf8'));

const reports = new Map();
const routes = {
  '/report': (query) => reports.set(query.get('case'), query.get('value')) && 'ok',
  '/slow': (query) => sleep(Number(query.get('ms')), 'ok'),
  '/poll': () => new Promise(() => {}),
};
let site;

export default {
  name: 'Browser cases',
  concurrency: 1,
  settings: { maxSteps: 12, takeover: false },
  async setup({ vars }) {
    site = await serveFolder(FOLDER, { port: Number(vars.port), routes });
  },
  teardown: () => site?.close(),
  tasks: cases.map(({ id, page, task, steps, expect }) => ({
    name: id,
    task,
    url: `http://127.0.0.1:{{ port }}/${page}`,
    settings: steps.some((step) => step.do === 'upload') ? { allowPath: [FOLDER] } : {},
    setup: () => void reports.delete(id),
    expect: { status: 'done' },
    check: () => reports.get(id) === expect || `the page reported ${JSON.stringify(reports.get(id))}`,
  })),
};
