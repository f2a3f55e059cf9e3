import { getDocumentProxy } from 'unpdf';
import { packagePath } from './package-root.ts';

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

/** What pdf.js says of a form field or a note. */
interface Annotation {
  subtype: string;
  rect: [left: number, bottom: number, right: number, top: number];
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
  checkBox?: boolean;
  radioButton?: boolean;
  password?: boolean;
  contentsObj?: { str: string };
}

interface Run {
  text: string;
  ends: boolean;
  left: number;
  right: number;
  bottom: number;
}

/** How far from a field its label may be, in points. */
const REACH = 300;
/** A label is more often beside its field than above it. */
const UPWARD_COST = 8;

/** Without Adobe's character maps, which the build copies in, most Japanese, Chinese and Korean text is lost. */
export const openPdf = (bytes: Uint8Array): Promise<Pdf> =>
  getDocumentProxy(new Uint8Array(bytes), {
    verbosity: 0,
    cMapUrl: `${packagePath('dist', 'cmaps')}/`,
    cMapPacked: true,
    standardFontDataUrl: undefined,
  });

/** Undefined for one that holds nothing to read. */
function textOf(field: Annotation): string | undefined {
  const { subtype, fieldValue, checkBox, radioButton, options } = field;
  if (subtype !== 'Widget') return /^(Link|Popup)$/.test(subtype) ? undefined : field.contentsObj?.str;
  const isOn = fieldValue === (checkBox ? field.exportValue : field.buttonValue);
  if (field.password || (radioButton && !isOn)) return undefined;
  const shown = (value: string) => options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value;
  const value = checkBox ? (isOn ? '☑' : '☐') : [fieldValue ?? []].flat().map(shown).join(', ').trim();
  return value && `${field.alternativeText || field.fieldName}: ${radioButton ? '☑ ' : ''}${value}`;
}

/** The text nearest to a field. A box's label may follow it, and any other's comes before or above. */
function labelOf(
  { rect: [left, bottom, right, top], checkBox, radioButton }: Annotation,
  runs: Run[],
): Run | undefined {
  let [nearest, least]: [Run | undefined, number] = [undefined, REACH];
  for (const run of runs) {
    if (!run.text.trim() || (run.left >= right && !checkBox && !radioButton) || run.bottom < bottom - 4) continue;
    const distance = Math.max(0, left - run.right, run.left - right) + UPWARD_COST * Math.max(0, run.bottom - top);
    if (distance < least) [nearest, least] = [run, distance];
  }
  return nearest;
}

/** A page's text, with each filled field and each note in brackets after its label. */
export async function pageText(pdf: Pdf, number: number): Promise<string> {
  const page = await pdf.getPage(number);
  const runs = (await page.getTextContent()).items.flatMap((item): Run[] => {
    if (!('str' in item)) return [];
    const [, , , , left, bottom] = item.transform;
    return [{ text: item.str, ends: item.hasEOL, left, right: left + item.width, bottom }];
  });
  let unlabelled = '';
  for (const field of (await page.getAnnotations()) as Annotation[]) {
    const text = textOf(field)?.replace(/\r\n?/g, '\n').trim();
    if (!text) continue;
    const label = labelOf(field, runs);
    if (label) label.text += ` [${text}]`;
    else unlabelled += `\n[${text}]`;
  }
  return (runs.map(({ text, ends }) => text + (ends ? '\n' : '')).join('') + unlabelled).trim();
}

/** Such a form keeps its values apart from its pages. */
export const hasXfaForm = async (pdf: Pdf): Promise<boolean> =>
  Boolean(((await pdf.getMetadata()).info as { IsXFAPresent?: boolean }).IsXFAPresent);
