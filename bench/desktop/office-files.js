// Writes the documents that the office jobs start from, and reads what the programs saved.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseXml } from '@rgrove/parse-xml';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

const OASIS = 'urn:oasis:names:tc:opendocument:xmlns';
const NAMESPACES = ['office', 'table', 'text'].map((name) => `xmlns:${name}="${OASIS}:${name}:1.0"`).join(' ');

function writeDocument(path, kind, body) {
  const type = `application/vnd.oasis.opendocument.${kind}`;
  const entry = (file, media) => `<m:file-entry m:full-path="${file}" m:media-type="${media}"/>`;
  const manifest = `<m:manifest xmlns:m="${OASIS}:manifest:1.0" m:version="1.2">${entry('/', type)}${entry('content.xml', 'text/xml')}</m:manifest>`;
  const content = `<office:document-content ${NAMESPACES} office:version="1.2"><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`;
  const files = {
    mimetype: [strToU8(type), { level: 0 }],
    'META-INF/manifest.xml': strToU8(manifest.replace(/(?<=[< /]|xmlns:)m(?=[:=])/g, 'manifest')),
    'content.xml': strToU8(content),
  };
  writeFileSync(path, zipSync(files));
  return path;
}

function cell(value) {
  if (value === '') return '<table:table-cell/>';
  const type = typeof value === 'number' ? `"float" office:value="${value}"` : '"string"';
  return `<table:table-cell office:value-type=${type}><text:p>${value}</text:p></table:table-cell>`;
}

const table = (name, rows) =>
  `<table:table table:name="${name}"><table:table-column table:number-columns-repeated="${rows[0].length}"/>${rows
    .map((row) => `<table:table-row>${row.map(cell).join('')}</table:table-row>`)
    .join('')}</table:table>`;

export const writeSheet = (path, rows) => writeDocument(path, 'spreadsheet', table('Orders', rows));

/** A block is a paragraph's text, or a table's rows. */
export const writeText = (path, blocks) =>
  writeDocument(
    path,
    'text',
    blocks
      .map((block, at) => (Array.isArray(block) ? table(`Table${at}`, block) : `<text:p>${block}</text:p>`))
      .join(''),
  );

const ITEMS = ['Lamp', 'Desk', 'Chair', 'Shelf', 'Mug', 'Rug', 'Clock'];
const TOWNS = ['Leeds', 'Porto', 'Graz', 'Lyon', 'Turku'];

/** A header and so many rows in all. The amounts differ with the seed. */
export const orders = (count, seed = 0) => [
  ['Order', 'Item', 'Town', 'Units', 'Amount'],
  ...Array.from({ length: count - 1 }, (_, at) => [
    `R-${10_001 + at}`,
    ITEMS[at % ITEMS.length],
    TOWNS[at % TOWNS.length],
    1 + (at % 9),
    100 + (((at + 1) * 7919 + seed * 613) % 90_001),
  ]),
];

/** 124 paragraphs on about eight pages, with a table near the top. */
export function report() {
  const filler =
    'The survey team walked the river from the weir to the old mill, and noted the height of the water, the state of both banks and the birds that they saw. Nothing here needs work before the spring, though the path should be watched after heavy rain.';
  const blocks = Array.from({ length: 124 }, (_, at) => `Note ${at + 1}. ${filler}`);
  blocks[0] = 'River survey';
  blocks[121] = 'Closing remarks';
  blocks[122] = 'The footbridge was found to be provisional, and the council has been told.';
  blocks.splice(2, 0, [
    ['Site', 'Warden'],
    ['Weir', 'Okonkwo'],
  ]);
  return blocks;
}

const partOf = (path, name) => parseXml(strFromU8(unzipSync(readFileSync(path))[name])).root;
const within = (node, ...names) =>
  (node.children ?? []).flatMap((child) => (names.includes(child.name) ? [child] : within(child, ...names)));

/** The cells of an XLSX file's first sheet, by address. */
export function readXlsx(path) {
  const strings = within(partOf(path, 'xl/sharedStrings.xml'), 'si').map(({ text }) => text);
  const cells = within(partOf(path, 'xl/worksheets/sheet1.xml'), 'c').map((node) => {
    const [value, formula] = ['v', 'f'].map((name) => within(node, name)[0]?.text);
    return [node.attributes.r, { value: node.attributes.t === 's' ? strings[value] : Number(value), formula }];
  });
  return Object.fromEntries(cells);
}

/** The texts of an ODS file's cells, row by row. */
export const readSheet = (path) =>
  within(partOf(path, 'content.xml'), 'table:table-row').map((row) =>
    within(row, 'table:table-cell').flatMap(({ text, attributes }) =>
      Array(Math.min(50, Number(attributes['table:number-columns-repeated'] ?? 1))).fill(text),
    ),
  );

/** The paragraphs of an ODT file. */
export const readText = (path) =>
  within(partOf(path, 'content.xml'), 'text:p', 'text:h').map(({ name, text }) => ({
    text,
    heading: name === 'text:h',
  }));
