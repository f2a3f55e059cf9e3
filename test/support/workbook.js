import { strToU8, zipSync } from 'fflate';

/** Sheets by name, each as the XML of its rows. Style 1 is `00000`, 2 a short date, 3 `dd.mm.yyyy` and 4 scientific. */
export function workbook(sheets, properties = '', calculation = '') {
  const names = Object.keys(sheets);
  const links = [
    ...names.map((_, id) => [id, `/xl/s${id}.xml`]),
    ['sharedStrings', 'text.xml'],
    ['styles', 'look.xml'],
  ];
  const parts = {
    'workbook.xml': `<x:workbook><x:workbookPr ${properties}/><x:sheets>${names.map((name, id) => `<x:sheet name="${name}" r:id="${id}"/>`).join('')}</x:sheets><x:calcPr ${calculation}/></x:workbook>`,
    '_rels/workbook.xml.rels': `<Relationships>${links.map(([id, target]) => `<Relationship Id="${id}" Type="/${id}" Target="${target}"/>`).join('')}</Relationships>`,
    'text.xml': '<sst><si><t>name</t></si><si><r><t>s</t></r><r><t>ku</t></r><rPh><t>spoken</t></rPh></si></sst>',
    'look.xml': `<s><numFmts><numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode="dd.mm.yyyy"/></numFmts><cellXfs>${[0, 164, 14, 165, 11].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></s>`,
    ...Object.fromEntries(names.map((name, id) => [`s${id}.xml`, `<w><sheetData>${sheets[name]}</sheetData></w>`])),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [`xl/${name}`, strToU8(xml)])), {
    level: 1,
  });
}

export const HEADER = '<row r="3"><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c></row>';
