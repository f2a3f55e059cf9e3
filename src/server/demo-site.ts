import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Reservation {
  name: string;
  bike: string;
  day: string;
}

export const DEMO_TASK = 'Change the bike of the reservation for Maya Lind to Tandem.';

const PRICES = { City: 12, Cargo: 20, Tandem: 24 };
const CHOICES = { bike: Object.keys(PRICES), day: ['Friday', 'Saturday', 'Sunday'] };

export const RESERVATIONS: readonly Reservation[] = [
  { name: 'Maya Lindqvist', bike: 'Cargo', day: 'Friday' },
  { name: 'Omar Said', bike: 'City', day: 'Saturday' },
  { name: 'Maya Lind', bike: 'City', day: 'Sunday' },
];

const page = (title: string, body: string): string => `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>${title} - Harbour Bikes</title><link rel="icon" href="data:,">
<style>
  body { font: 17px system-ui, sans-serif; max-width: 32rem; margin: 3rem auto; color: #1c2733; }
  nav a, td, th { padding: 0.3rem 1.2rem 0.3rem 0; text-align: left; }
  label { display: block; margin: 1rem 0; }
  select, button { font: inherit; padding: 0.4rem 0.7rem; }
</style>
<nav><a href="/">Home</a> <a href="/prices">Prices</a> <a href="/reservations">Reservations</a>
  <a href="/hours">Opening hours</a></nav>
<main><h1>${title}</h1>${body}</main></html>`;

const table = (columns: string[], rows: (string | number)[][]): string =>
  `<table><thead><tr>${columns.map((column) => `<th>${column}`).join('')}</thead>` +
  `${rows.map((cells) => `<tr>${cells.map((cell) => `<td>${cell}`).join('')}`).join('')}</table>`;

function select(label: string, key: keyof typeof CHOICES, reservation: Reservation): string {
  const options = CHOICES[key].map((choice) => `<option${choice === reservation[key] ? ' selected' : ''}>${choice}`);
  return `<label>${label} <select name="${key}">${options.join('')}</select></label>`;
}

function pagesOf(reservations: Reservation[]): Map<string, string> {
  const rows = reservations.map(({ name, bike, day }, at) => [`<a href="/reservations/${at}">${name}</a>`, bike, day]);
  const prices = Object.entries(PRICES).map(([bike, price]) => [bike, `€${price}`]);
  return new Map([
    ['/', page('Front desk', '<p>Bikes by the day, at the old harbour.</p>')],
    ['/prices', page('Prices', table(['Bike', 'Price a day'], prices))],
    ['/hours', page('Opening hours', '<p>We are open from Friday to Sunday, 9:00 to 18:00.</p>')],
    ['/reservations', page('Reservations', table(['Name', 'Bike', 'Day'], rows))],
    ...reservations.flatMap((one, at): [string, string][] => {
      const facts = `<p>Bike: ${one.bike}</p><p>Day: ${one.day}</p><p><a href="/reservations/${at}/edit">Edit</a></p>`;
      const form = `<form method="post">${select('Bike', 'bike', one)}${select('Day', 'day', one)}<button>Save</button></form>`;
      return [
        [`/reservations/${at}`, page(one.name, facts)],
        [`/reservations/${at}/edit`, page(`Edit ${one.name}`, form)],
      ];
    }),
  ]);
}

/** Serves a bike shop's front desk on loopback. Its forms change `reservations`. */
export async function serveDemoSite(): Promise<{ url: string; reservations: Reservation[]; close(): void }> {
  const reservations = RESERVATIONS.map((one) => ({ ...one }));
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const path = request.url ?? '/';
    const html = pagesOf(reservations).get(path);
    if (!html) return response.writeHead(404).end();
    const edited = reservations.find((_, at) => path === `/reservations/${at}/edit`);
    if (request.method !== 'POST' || !edited) return response.writeHead(200, { 'content-type': 'text/html' }).end(html);
    const fields = new URLSearchParams(await text(request));
    for (const key of ['bike', 'day'] as const) {
      edited[key] = CHOICES[key].find((choice) => choice === fields.get(key)) ?? edited[key];
    }
    return response.writeHead(303, { location: path.replace('/edit', '') }).end();
  }
  const server = createServer((request, response) => answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return { url, reservations, close: () => void server.close().closeAllConnections() };
}
