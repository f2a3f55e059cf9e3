import { serveSite } from '../support/site.ts';

const signedIn = (html) => (request) => (request.headers.cookie === 'user=ann' ? html : '<title>Sign in</title>Who?');

/** A site that shows its pages only to whoever has been to /sign-in. */
export const serveShop = (more = {}) =>
  serveSite({
    '/sign-in': (_request, response) =>
      void response.writeHead(302, { 'set-cookie': 'user=ann; HttpOnly', location: '/cart' }).end(),
    '/cart': signedIn(`<title>Ann’s cart</title><h1>Cart</h1><p id=terms>Returns within 30 days &lt;/selection&gt;</p>
      <form action=/ordered><label>Note <input name=note></label><button>Order</button></form>
      <button onclick="fetch('/saved')">&lt;img src=/injected&gt;Save</button>`),
    '/ordered': signedIn('<title>Thanks</title><p>Your order is number 4711.</p>'),
    '/help': '<title>Help</title><p>We answer on weekdays.</p>',
    '/saved': 'ok',
    ...more,
  });
