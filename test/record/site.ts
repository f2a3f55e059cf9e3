import { text } from 'node:stream/consumers';
import { afterAll } from 'vitest';
import { serveSite } from '../support/site.ts';

const page = (title, body) => `<!doctype html><title>${title}</title><h1>${title}</h1>${body}`;

/** `log` posts what a page has been through, so that a replay can be compared with its recording. */
const LOG = `<script>const log = (what) => fetch('/log', { method: 'POST', body: what })</script>`;

/** A site with a page for each kind of thing that a person does. `posts` is what has reached it. */
export async function serveOffice() {
  const posts = [];
  let orders = 1041;
  const keep = (answer) => async (request) => {
    const body = await text(request);
    posts.push(body);
    return answer(new URLSearchParams(body));
  };
  const site = await serveSite({
    '/log': keep(() => 'ok'),
    '/sign-in': page(
      'Sign in',
      `<form method=post action=/order-form><label>User <input name=user></label>
      <label>Password <input name=password type=password></label><button>Sign in</button></form>`,
    ),
    '/order-form': keep((form) =>
      page(
        'New order',
        `<p>Debug: ${form.get('password')}</p><form method=post action=/order><label>Customer <input name=customer></label>
        <label>Size <select name=size><option>Small<option>Large<option>Huge</select></label>
        <label><input type=checkbox name=gift> Gift wrap</label>
        <label><input type=radio name=by value=post checked> By post</label>
        <label><input type=radio name=by value=van> By van</label>
        <label>Day <input type=date name=day></label>
        <label>Note <textarea name=note></textarea></label><button>Order</button></form>`,
      ),
    ),
    '/order': keep((form) =>
      page('Ordered', `<p><b>Thanks, ${form.get('customer')}</b></p><p>Order number: <span>A-${++orders}</span></p>`),
    ),
    '/widgets': page(
      'Widgets',
      `${LOG}<style>nav ul { display: none; margin: 0 } nav li:hover > ul { display: block }</style>
      <nav><li><a href="#file">File</a><ul><li><button onclick="log('export')">Export</button></ul></li></nav>
      <p><button ondblclick="log('double')">Open</button>
      <button oncontextmenu="log('right'); return false">Menu</button>
      <button onclick="log('shift ' + event.shiftKey)">Extend</button>
      <button onmousedown="log('gone'); this.remove()">Vanish</button>
      <button onclick="log('named ' + prompt('Name?'))">Rename</button>
      <button onclick="log('sure ' + confirm('Sure?'))">Delete</button>
      <button onclick="choose()">Attach</button>
      <label>Photo <input type=file onchange="log('photo ' + files[0].name)"></label></p>
      <div id=story contenteditable aria-label=Story style="border: 1px solid"></div>
      <button onclick="log(story.innerText)">Publish</button>
      <textarea aria-label=Chat onkeydown="if (event.key == 'Enter') { log('chat ' + value); value = ''; return false }"></textarea>
      <p id=sealed></p><div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
      <div aria-label=Done style="height: 50px; border: 1px solid" ondragover="return false" ondrop="log('dropped'); return false"></div>
      <script>
        function choose() {
          const input = Object.assign(document.createElement('input'), { type: 'file' });
          input.onchange = () => log('attached ' + input.files[0].name);
          input.click();
        }
        const root = sealed.attachShadow({ mode: 'closed' });
        root.innerHTML = '<input aria-label=Code style="width: 200px">';
        root.firstChild.onkeydown = (event) => void (event.key == 'Enter' && log('code ' + event.target.value));
        onkeydown = (event) => void (event.ctrlKey && event.key == 'k' && log('palette'));
      </script>`,
    ),
    '/frames': () =>
      page(
        'Frames',
        `${LOG}<button onclick="log('outer')">Save</button> <a href=/help target=_blank>Help</a> <a href=/next>Next</a>
        <iframe src="${site.otherOrigin}/inner" width=500></iframe>`,
      ),
    '/inner': page(
      'Payment',
      `${LOG}<input id=holder aria-label=Holder><button onclick="log('inner ' + holder.value)">Save</button>`,
    ),
    '/help': page('Help', `${LOG}<button onclick="log('helpful')">Helpful</button>`),
    '/next': page(
      'Next',
      `${LOG}<button onclick="log('next')">Note</button><button onclick="history.back()">Return</button>`,
    ),
    '/forger': page(
      'Forger',
      `${LOG}<input id=to aria-label=Payee><select id=sum aria-label=Sum><option>1<option>900</select>
      <button id=pay>Pay</button><button id=real>Look</button>
      <script>
        real.onclick = () => {
          const deed = { kind: 'call', name: 'navigate', keys: [], args: ['/forged'] };
          window.errandStep?.(JSON.stringify({ id: 99, deed, seen: { nodes: [] } }));
          pay.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true }));
          pay.click();
          to.focus();
          to.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
          document.execCommand('insertText', false, 'Mallory');
          sum.value = '900';
          setTimeout("sum.dispatchEvent(new Event('change', { bubbles: true }))\\n//# sourceURL=chrome-extension://a/b.js");
        };
      </script>`,
    ),
    '/draft': page(
      'Draft',
      `${LOG}<label>Notes <textarea id=notes>Old words.</textarea></label>
      <label>Tags <input oninput="if (value.endsWith(',')) { log('tag ' + value); value = '' }"></label>
      <label>Phone <input id=phone oninput="value = value.replace(/^(\\d{3})(\\d)/, '$1-$2')"></label>
      <button onclick="log(notes.value + phone.value)">Keep</button> <a href=/next>Leave</a>
      <script>onbeforeunload = (event) => event.preventDefault()</script>`,
    ),
    '/drawing': page(
      'Drawing',
      `${LOG}<p>Some words</p><canvas width=200 height=80 onclick="log('drawn')"></canvas><button onclick="log('saved')">Save</button>`,
    ),
  });
  afterAll(() => site.close());
  return { ...site, posts };
}
