import { setTimeout as sleep } from 'node:timers/promises';
import { serveFolder } from '../support/serve-folder.js';

const page = (body) => `<!doctype html><title>Fixture</title><link rel="icon" href="data:,">${body}`;
const counter = (start) =>
  page(`<button onclick="${start}">Go</button><p id="out">n=0</p>
    <script>let n = 0; const show = () => out.textContent = 'n=' + ++n + ' at=' + Date.now()</script>`);

const order = (at) =>
  `<tr><td><input type="checkbox" aria-label="Select"><td><a href="#${at}">Order ${at}</a><td>${at}.50<td><button>Edit</button>`;

const msOf = (query) => Number(query.get('ms'));

const FIXTURES = {
  '/_/viewport': () =>
    page(`<script>document.write('viewport=' + innerWidth + 'x' + innerHeight + ' in CSS pixels')</script>`),
  '/_/click': () => counter('show()'),
  '/_/table': () => `${counter('show()')}<table>${Array.from({ length: 100 }, (_, at) => order(at)).join('')}</table>`,
  '/_/fill': () =>
    page(`<label>Name <input oninput="out.textContent = 'got=' + value + '.'"></label><p id="out">got=.</p>`),
  '/_/fetch': (query) => counter(`fetch('/_/slow?ms=${msOf(query)}').then((reply) => reply.text()).then(show)`),
  '/_/timer': (query) => counter(`setTimeout(show, ${msOf(query)})`),
  '/_/slow': (query) => sleep(msOf(query), 'ok'),
};

/** Serves the corpus and the timing fixtures on loopback. */
export const serve = async (root) => (await serveFolder(root, { routes: FIXTURES })).origin;
