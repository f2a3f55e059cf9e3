// Lists each `uiautomator` dump in a folder as the agent would see it, and checks the listing against the XML:
// every visible text and every control that can be acted on is there, in at most a tenth of the tokens.
// Usage: npm run bench:android -- FOLDER [--show]
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { parseXml } from '@rgrove/parse-xml';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { build } from 'tsdown';

const MAX_SHARE = 0.1;
const ACTIONS = ['clickable', 'long-clickable', 'checkable', 'scrollable'];

const { positionals, values } = parseArgs({ allowPositionals: true, options: { show: { type: 'boolean' } } });
const folder = positionals[0] && resolve(process.env.INIT_CWD ?? '.', positionals[0]);

function dumpsIn(path) {
  try {
    return readdirSync(path, { recursive: true }).filter((file) => file.endsWith('.xml'));
  } catch {
    return [];
  }
}

const files = dumpsIn(folder).sort();
if (files.length === 0) {
  console.error('Give a folder that holds `uiautomator dump` files (*.xml): npm run bench:android -- FOLDER');
  process.exit(2);
}

const outDir = resolve('.cache/bench-android');
await build({ config: false, entry: 'bench/android/list-dump.ts', outDir, dts: false, logLevel: 'error' });
const { listDump, readText } = await import(pathToFileURL(join(outDir, 'list-dump.mjs')));

/** The XML's own nodes that have an area, read without the driver's help. */
function visibleNodes(element, parentClass = '') {
  return element.children
    .filter((child) => child.name === 'node')
    .flatMap((child) => {
      const { attributes } = child;
      const [x, y, right, bottom] = attributes.bounds.match(/-?\d+/g).map(Number);
      const node = { ...attributes, box: { x, y, width: right - x, height: bottom - y }, parentClass };
      return [...(right > x && bottom > y ? [node] : []), ...visibleNodes(child, attributes.class)];
    });
}

const squeeze = (text) => text.replace(/\s+/g, ' ').trim();
const sameBox = (a, b) => ['x', 'y', 'width', 'height'].every((key) => a[key] === b[key]);
const holds = (outer, inner) =>
  outer.x <= inner.x &&
  outer.y <= inner.y &&
  outer.x + outer.width >= inner.x + inner.width &&
  outer.y + outer.height >= inner.y + inner.height;

const canBeActedOn = (node) =>
  ACTIONS.some((action) => node[action] === 'true') ||
  /EditText|SeekBar/.test(node.class) ||
  /(List|Grid)View$/.test(node.parentClass);

/** Each control needs an id of its own. Only a switch that takes no taps may be served by the row around it. */
function missingControls(nodes, screen) {
  const controls = screen.nodes.filter(({ id }) => id);
  const unclaimed = new Set(controls);
  return nodes.filter(canBeActedOn).filter((node) => {
    if (unclaimed.delete([...unclaimed].find(({ bounds }) => sameBox(bounds, node.box)))) return false;
    const passive = node.checkable === 'true' && node.clickable !== 'true';
    return !(
      passive && controls.some(({ role, bounds }) => /switch|checkbox|radio/.test(role) && holds(bounds, node.box))
    );
  });
}

function measure(file) {
  const xml = readText(join(folder, file));
  const { screen, printed } = listDump(xml);
  const nodes = visibleNodes(parseXml(xml.slice(xml.indexOf('<hierarchy'), xml.lastIndexOf('</hierarchy>') + 12)).root);
  const texts = nodes
    .flatMap((node) => [node.password === 'true' ? '' : node.text, ...node['content-desc'].split('\n')])
    .map(squeeze)
    .filter(Boolean);
  const listed = screen.nodes.map(({ name, value = '' }) => squeeze(`${name} ${value}`));
  const lostTexts = texts.filter((text) => !listed.some((line) => line.includes(text)));
  const [controls, lostControls] = [nodes.filter(canBeActedOn), missingControls(nodes, screen)];
  const [xmlTokens, tokens] = [xml, printed].map((text) => countTokens(text, { disallowedSpecial: new Set() }));
  if (values.show) console.log(`${file}\n${printed}\n`);
  for (const lost of [...lostTexts, ...lostControls.map((node) => `${node.class} ${node.bounds}`)])
    console.log(`${file} lacks ${lost}`);
  return {
    dump: file,
    texts: `${texts.length - lostTexts.length}/${texts.length}`,
    controls: `${controls.length - lostControls.length}/${controls.length}`,
    xmlTokens,
    tokens,
    share: `${((100 * tokens) / xmlTokens).toFixed(1)}%`,
    ok: lostTexts.length + lostControls.length === 0 && tokens <= xmlTokens * MAX_SHARE,
  };
}

const rows = files.map(measure);
console.table(rows);
const total = (key) => rows.reduce((sum, row) => sum + row[key], 0);
const passed = rows.filter((row) => row.ok).length;
console.log(`${passed} of ${rows.length} dumps pass; ${total('tokens')} tokens for ${total('xmlTokens')} of XML.`);
process.exitCode = passed === rows.length ? 0 : 1;
