import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import { hasXfaForm, openPdf, pageText } from '../../dist/pdf-pages.js';

const MAX_MEGABYTES = 50;
/** Under what Errand shows of any output, so that no page is cut unannounced. */
const MAX_CHARACTERS = 18_000;

function fail(reason) {
  console.error(reason);
  process.exit(1);
}

/** The file by its path or its name, but only among those that are open to the agent. */
function locate(name) {
  const open = JSON.parse(process.env.INSTRUMENT_FILES ?? '[]').filter((path) => existsSync(path));
  const isOpen = (path) => open.some((root) => `${realpathSync(path)}${sep}`.startsWith(`${realpathSync(root)}${sep}`));
  const candidates = [resolve(name), ...open.map((root) => (basename(root) === name ? root : resolve(root, name)))];
  const found = candidates.find((path) => existsSync(path) && statSync(path).isFile() && isOpen(path));
  const names = open.map((path) => basename(path)).join(', ') || 'none';
  return found ?? fail(`"${name}" is not among the downloads or the paths given with --allow-path: ${names}.`);
}

async function open(path) {
  if (statSync(path).size > MAX_MEGABYTES * 2 ** 20) fail(`The file is over the limit of ${MAX_MEGABYTES} MB.`);
  return openPdf(readFileSync(path)).catch(({ name }) =>
    fail(name === 'PasswordException' ? 'The PDF is locked with a password.' : 'The file is not a PDF, or is damaged.'),
  );
}

const [name = '', pages] = process.argv.slice(2);
const pdf = await open(locate(name));
const [, from, to = from] = /^\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?$/.exec(pages || `1-${pdf.numPages}`) ?? [];
const [first, last] = [Number(from), Math.min(Number(to), pdf.numPages)];
if (!(first >= 1 && first <= last)) fail(`Give pages from 1 to ${pdf.numPages}, such as "1" or "1-${pdf.numPages}".`);

if (await hasXfaForm(pdf)) console.log('It has an XFA form, some of whose values may not be on its pages.');
let printed = 0;
for (let number = first; number <= last; number++) {
  const text = await pageText(pdf, number);
  const page = `Page ${number} of ${pdf.numPages}:\n${text || '(no text: it is blank, or a scan)'}`;
  if (printed > 0 && printed + page.length > MAX_CHARACTERS) {
    console.log(`For the rest, ask for pages "${number}-${last}".`);
    break;
  }
  console.log(page);
  printed += page.length + 1;
}
