// An order form, and an agent's replies for it: what the tests and the benchmark of batches share.

const escaped = (text) => text.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export const ORDER_TASK = 'Order a mug for «{{ name }}».';

export const ORDER_SCRIPT = `# errand-script: 1
# task: ${ORDER_TASK}
name = "Maya"
type(control("textbox", "Name"), name)
click(control("button", "Send"))
done(text("Order number"))
`;

export const orderForm = (button = 'Send') =>
  `<title>Order</title><form action=/order><label>Name <input name=name></label><button>${button}</button></form>`;

export const receipt = (name) => `<title>Thanks</title><dl><dt>Order number<dd>No. ${escaped(name)}.</dl>`;

/** Whose order a prompt is about. */
export const nameIn = (prompt) => /«(.*?)»/s.exec(prompt)[1];

/** Fills in the form and reports the receipt. Told that it may have sent the form already, it says so and stops. */
export function orderReply(prompt) {
  const act = (...calls) => `<action>\n${calls.join('\n')}\n</action>`;
  const screen = prompt.slice(prompt.lastIndexOf('Page: '));
  if (screen.startsWith('Page: Thanks')) return act(`done(${JSON.stringify(/No\. .*\./.exec(screen)[0])})`);
  const [, shown] = /That page showed:\nPage: Thanks[\s\S]*?(No\. .*\.)/.exec(prompt) ?? [];
  if (shown) return act(`done(${JSON.stringify(shown)})`);
  if (prompt.includes('may or may not have taken effect')) return act('done("Perhaps sent")');
  const [, button] = /\[(\d+)\] button/.exec(screen);
  if (prompt.includes('A script made the steps so far')) return act(`click(${button})`);
  return act(`type(control("textbox", "Name"), ${JSON.stringify(nameIn(prompt))})`, `click(${button})`);
}
