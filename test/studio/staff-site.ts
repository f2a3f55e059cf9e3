import { text } from 'node:stream/consumers';

export const SCRIPT = `# task: Add {{ name }} to the team {{ team }}
# url: ORIGIN/staff
name = "Ann Lee"
team = "Sales"

type(control("textbox", "Name"), name)
type(control("textbox", "Team"), team)
click(control("button", "Add"))
expect("has been added")
`;

/** A list of staff. It refuses the names in `refused`, stores those in `lost` but fails, and keeps those in `held` waiting. */
export function staffSite() {
  const staff = { added: [], refused: new Set(), lost: new Set(), held: new Map() };
  const page = (body) => `<html lang=en><title>Staff</title>${body}`;
  staff.pages = {
    '/staff': page(`<form method=post action=/add><label>Name <input name=name></label>
      <label>Team <input name=team></label><button>Add</button></form>`),
    async '/add'(request, response) {
      const { name, team } = Object.fromEntries(new URLSearchParams(await text(request)));
      const fail = (status) =>
        void response.writeHead(status, { 'content-type': 'text/html' }).end(page('<p>Sorry</p>'));
      if (staff.refused.has(name)) return fail(422);
      staff.added.push(`${name}, ${team}`);
      await staff.held.get(name);
      return staff.lost.has(name) ? fail(500) : page('<p>The person has been added.</p>');
    },
    '/prices':
      page(`<table><tr><th>Item<th>Price<tr><td>Tray<td>27.90<tr><td>=1+1<td>4<tr><td>Müsli bowl<td>9.50</table>
      <a href=/list.csv download>Price list</a>`),
    '/list.csv': (_request, response) =>
      void response.writeHead(200, { 'content-type': 'text/csv' }).end('item\nTray\n'),
  };
  return staff;
}

export const sheet = (name, content) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(content) });
