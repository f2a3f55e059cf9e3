import { text } from 'node:stream/consumers';

/** Each way for a page to send, by the name of its button, with what then leaves. */
export const WAYS = {
  Form: { method: 'POST', path: '/take/form', status: 303, fields: [['note', 'a b&c']] },
  Scripted: { method: 'POST', path: '/take/form', status: 303, fields: [['note', 'a b&c']] },
  Multipart: { method: 'POST', path: '/take/parts', status: 200, fields: [['note', 'ü']] },
  Query: { method: 'GET', path: '/take/query?q=x+y', status: 200, fields: [['q', 'x y']] },
  Shadow: { method: 'GET', path: '/take/shadow?s=1', status: 200, fields: [['s', '1']] },
  Tab: { method: 'POST', path: '/take/tab', status: 200, fields: [['t', '1']] },
  'Query tab': { method: 'GET', path: '/take/tab?t=2', status: 200, fields: [['t', '2']] },
  Json: {
    method: 'PUT',
    path: '/take/json',
    status: 200,
    fields: [
      ['id', '1234567890123456789'],
      ['tags.0', 'a'],
    ],
  },
  Xhr: { method: 'DELETE', path: '/take/broken', status: 500, fields: [] },
  Blocking: { method: 'POST', path: '/take/blocking', status: 200, fields: [['', 'now']] },
  Beacon: { method: 'POST', path: '/take/beacon', status: 200, fields: [['', 'seen']] },
  Worker: { method: 'POST', path: '/take/worker', status: 200, fields: [['', 'far']] },
  Framed: { method: 'POST', path: '/take/frame', status: 200, fields: [['f', '1']] },
};

const PAGE = `<title>Sender</title>
  <form id=main method=post action=/take/form><input type=hidden name=note value="a b&c"><button>Form</button></form>
  <button onclick="main.submit()">Scripted</button>
  <form method=post action=/take/parts enctype=multipart/form-data><button name=note value=ü>Multipart</button></form>
  <form action=/take/query><button name=q value="x y">Query</button></form>
  <p><template shadowrootmode=open><form action=/take/shadow><button name=s value=1>Shadow</button></form></template></p>
  <form method=post action=/take/tab target=_blank><button name=t value=1>Tab</button></form>
  <form action=/take/tab target=_blank><button name=t value=2>Query tab</button></form>
  <button onclick='fetch("/take/json", { method: "PUT", body: \`{"id":1234567890123456789,"tags":["a"]}\` })'>Json</button>
  <button onclick="xhr('DELETE', '/take/broken', true)">Xhr</button>
  <button onclick="xhr('POST', '/take/blocking', false, 'now')">Blocking</button>
  <button onclick="navigator.sendBeacon('/take/beacon', 'seen')">Beacon</button>
  <button onclick="new Worker('/worker.js'); setTimeout(() => {}, 1000)">Worker</button>
  <button onclick="setTimeout(() => fetch('/take/late', { method: 'POST' }), 1600)">Late</button>
  <button onclick="setTimeout(() => {}, 300)">Idle</button><a href="/take/link">Link</a>
  <iframe id=inner></iframe>
  <script>
    inner.src = location.origin.replace('127.0.0.1', 'localhost') + '/inner';
    function xhr(method, url, isAsync, body) {
      const request = new XMLHttpRequest();
      request.open(method, url, isAsync);
      request.send(body);
    }
    (async () => {
      for (;;) {
        await (await fetch('/poll', { method: 'POST' })).text();
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
    })();
  </script>`;

/** Routes for a page that polls by itself and can send in every way. `taken` gets what arrives of that. */
export function sendingRoutes(taken: string[]) {
  return {
    '/sender': PAGE,
    '/inner': '<form method=post action=/take/frame><button name=f value=1>Framed</button></form>',
    '/worker.js': (_, response) => {
      response.writeHead(200, { 'content-type': 'text/javascript' });
      response.end(`fetch('/take/worker', { method: 'POST', body: 'far' })`);
    },
    async '*'(request, response, { pathname }) {
      await text(request);
      if (pathname.startsWith('/take/')) taken.push(`${request.method} ${request.url}`);
      if (pathname === '/take/form') return void response.writeHead(303, { location: '/thanks' }).end();
      if (pathname === '/take/broken') return void response.writeHead(500).end();
      return '<title>Taken</title>Thank you';
    },
  };
}
