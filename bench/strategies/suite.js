// Three tasks of growing length in a small shop, to see what each strategy lets a model carry:
// npm run bench:strategies
import { serveFolder } from '../support/serve-folder.js';

const PRICES = { 'Blue mug': 14, Teapot: 31, 'Milk jug': 9 };
const page = (title, body) => `<!doctype html><title>${title}</title><h1>${title}</h1>${body}`;
const field = (label, name, type = 'text') => `<p><label>${label} <input name=${name} type=${type}></label>`;

let subscribed;
const routes = {
  '/news': () => page('Newsletter', `<form action=/joined>${field('Email', 'email')}<button>Subscribe</button></form>`),
  '/joined'(query) {
    subscribed = query.get('email');
    return page('Thank you', 'You are subscribed.');
  },
  '/': () =>
    page(
      'Sign in',
      `<form action=/home>${field('User', 'user')}${field('Password', 'word', 'password')}<button>Sign in</button></form>`,
    ),
  '/home': (query) =>
    query.get('user') === 'ines' && query.get('word') === 'wren42'
      ? page('Welcome', `<form action=/search>${field('Article', 'q')}<button>Search</button></form>`)
      : page('Denied', 'Wrong user or password. <a href=/>Try again</a>'),
  '/search'(query) {
    const found = Object.keys(PRICES).filter((name) => name.toLowerCase().includes(query.get('q').toLowerCase()));
    return page(
      'Results',
      found.map((name) => `<p><a href="/item?name=${name}">${name}</a>`).join('') || 'Nothing found.',
    );
  },
  '/item': (query) => page(query.get('name'), `<p>In stock<p>Price: $${PRICES[query.get('name')]}`),
  '/prices': () =>
    page(
      'Prices',
      `<table>${Object.entries(PRICES)
        .map(([name, price]) => `<tr><td>${name}<td>$${price}`)
        .join('')}</table>`,
    ),
};
let site;

export default {
  name: 'Strategies',
  url: 'http://127.0.0.1:{{ port }}/',
  concurrency: 1,
  settings: { maxSteps: 14, takeover: false, scripter: false },
  async setup({ vars }) {
    site = await serveFolder(new URL('.', import.meta.url).pathname, { port: Number(vars.port), routes });
  },
  teardown: () => site?.close(),
  tasks: [
    {
      name: 'one-form',
      task: 'Subscribe ines@mail.test to the newsletter.',
      url: 'news',
      setup() {
        subscribed = undefined;
      },
      expect: { status: 'done' },
      check: () => subscribed === 'ines@mail.test',
    },
    {
      name: 'four-pages',
      task: 'Sign in as user "ines" with password "wren42", search for the article Teapot, open it and get its price.',
      expect: { url: '/item', answer: '31', status: 'done' },
    },
    { name: 'sum', task: 'What do all the articles cost together?', url: 'prices', expect: { answer: '54' } },
  ],
};
