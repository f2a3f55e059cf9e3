import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scriptedModel } from 'errand-agent';
import { beforeEach, expect } from 'vitest';
import { exportRun } from '../../src/scripts/export/export-run.ts';
import { agentRig, textOf } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';

const PEOPLE = ['Maya Lind', 'Tom Berg', 'Ann Leeson', 'Eva Holm Dahl', 'Jo Park-Smith'];

export const seeOther = (location) => (response) => void response.writeHead(303, { location }).end();
export const withStatus = (status) => (response) =>
  void response.writeHead(status, { 'content-type': 'text/html' }).end('<title>Oh</title><h1>Hm</h1>');

/**
 * A staff list in German, so that no check can lean on English, and a page of any HTML. `state.posts` are the bodies
 * that arrived, and `state.answer(response)` may answer in the site's place.
 */
export function staffRig() {
  const state = {};
  beforeEach(() => void Object.assign(state, { posts: [], answer: undefined, html: '', button: 'Sperren' }));
  const row = (name) => `<tr><td>${name}<td>Oslo<td><form method=post action=/staff/${PEOPLE.indexOf(name)}/lock>
    <button name=who value="${name}">${state.button}</button></form>`;
  const list = (_request, _response, { searchParams }) => {
    const query = searchParams.get('q')?.toLowerCase();
    const rows = PEOPLE.filter((name) => query && name.toLowerCase().includes(query)).map(row);
    const note = PEOPLE.includes(searchParams.get('ok'))
      ? `<p>Das Konto „${searchParams.get('ok')}“ ist jetzt gesperrt.</p>`
      : '';
    return `<title>Personal</title>${note}${state.html}<form><input type=search name=q aria-label=Suche></form>
      ${rows.length > 0 ? `<table><tr><th>Person<th>Ort</tr>${rows.join('')}</table>` : ''}`;
  };
  const rig = agentRig({
    '/staff': list,
    '/direct'(_request, _response, { searchParams }) {
      const name = PEOPLE.find((one) => one.startsWith(searchParams.get('q')));
      if (!name) return '<form><input type=search name=q aria-label=Suche></form>';
      const lock = `<form method=post action=/lock><button name=who value="${name}">Sperren</button></form>`;
      return `<title>Akte</title><h1>${name}</h1>${'<div>Notiz</div>'.repeat(12)}${lock}`;
    },
    '/page': () => `<!doctype html><title>Page</title>${state.html}`,
    '/broken': (_request, response) =>
      void response.writeHead(500, { 'content-type': 'text/html' }).end('<p>Tracking number: E500</p>'),
    '/tor': '<title>Tor</title><form><input aria-label=Wer><input type=password aria-label=Wort></form>',
    async '*'(request, response) {
      if (request.method === 'GET') return '<title>Start</title><h1>Start</h1>';
      const body = await text(request);
      const who = new URLSearchParams(body).get('who');
      state.posts.push(who ?? body);
      if (state.answer) return state.answer(response);
      return who ? seeOther(`/staff?ok=${encodeURIComponent(who)}`)(response) : '<title>Ok</title><p>Fertig.</p>';
    },
  });

  const file = (source) => {
    const path = join(tempDir(), 'job.py');
    writeFileSync(path, source);
    return path;
  };
  /** Has an agent make the calls, one a step, and gives the run and its export. */
  async function record(path, calls, { answer = 'Ok', names, ...options } = {}) {
    const replies = [...calls, `done(${JSON.stringify(answer)})`].map((call) => action(call));
    const { run, events } = await rig.run(path, replies, options);
    state.posts.length = 0;
    const source = exportRun(events, names);
    return { run, source, path: file(source) };
  }
  const save = (source, path = '/page') => file(`# task: Do the job.\n# url: ${rig.site.origin}${path}\n${source}`);
  async function replay(script, { replies = [], ...options } = {}) {
    state.posts.length = 0;
    const model = scriptedModel(replies.map((call) => action(call)));
    const result = await rig.errand.replay(script, { model, scriptWait: 0, ...options }).result;
    const source = result.mended && readFileSync(result.mended, 'utf8');
    return { ...result, source, posts: [...state.posts], prompts: model.requests.map(textOf) };
  }
  return { rig, state, record, save, replay };
}

export const LOCK = ['type(control("searchbox", "Suche"), "Maya Lind\\n")', 'click(control("button", "Sperren"))'];
/** The same job as a script of the first release has it: with no tie and no check. */
export const OLD_LOCK = `name = "Maya Lind"
type(control("searchbox", "Suche"), f"{name}\\n")
click(control("button", "Sperren"))
done("Locked")`;

export const failed = (words, more = {}) => ({ status: 'failed', answer: expect.stringContaining(words), ...more });
