import { text } from 'node:stream/consumers';
import { action } from '../support/mock-model.ts';

/** An order form behind a session cookie. `shop.onOrder` may delay the answer to an order that has been taken. */
export function shop() {
  const orders = [];
  let visitors = 0;
  const state = {
    orders,
    routes: {
      '/enter'(_request, response) {
        response.setHeader('set-cookie', `who=visitor-${++visitors}; HttpOnly`);
        return `<title>Door</title><a href="/form">Order form</a>
          <script>localStorage.theme = 'dark'; sessionStorage.basket = 'mug'</script>`;
      },
      '/form': ({ headers }) => `<title>Order</title><p>Cookie: ${headers.cookie ?? 'none'}</p><p id=kept></p>
        <form method=post action=/order><label>Name <input name=name></label><button>Send</button></form>
        <script>kept.textContent = 'Kept: ' + localStorage.theme + ' ' + sessionStorage.basket</script>`,
      async '/order'(request, response) {
        const order = { name: new URLSearchParams(await text(request)).get('name'), cookie: request.headers.cookie };
        orders.push(order);
        await state.onOrder?.(order);
        response.writeHead(303, { location: '/thanks' }).end();
      },
      '/thanks': () => `<title>Thanks</title><h1>Thank you</h1><p>Order number: A-${100 + orders.length}</p>`,
    },
  };
  return state;
}

export const OPEN_FORM = action('click(control("link", "Order form"))');
export const FILL = action('type(control("textbox", "Name"), "Maya")');
export const SEND = action('click(control("button", "Send"))');
export const DONE = action('done("Ordered")');

export const screenIn = (prompt) => prompt.slice(prompt.lastIndexOf('<screen>'));
