import { wholly } from '../../../core/page-text.ts';
import { printSentence } from '../../../core/print-screen.ts';
import { isControl, type Screen, type ScreenNode, screenLines } from '../../../core/screen.ts';

const anyOf = (words: string): string => String.raw`(?<![\p{L}\p{N}])(?:${words})(?![\p{L}\p{N}])`;

/** Words that turn a clause round. Those of languages without spaces are parts of words. */
const DENIAL = new RegExp(
  `${anyOf(
    String.raw`not|no(?!\.?\s*\d)|nothing|never|cannot|\p{L}+n['’]t|unable|failed|fails|failure|error|nicht|nichts|kein\p{L}*|fehler|fehlgeschlagen|pas|aucune?|impossible|erreur|échec|non|ningun\p{L}*|errore|não|erro|niet|geen|mislukt|inte|ikke|nie|błąd|не|ошибка|değil|tidak|gagal|không`,
  )}|未|无法|無法|失败|失敗|ません|않|실패`,
  'iu',
);
/** Words that deny what stands before them too, as in "Saving failed". */
const FAILING = new RegExp(
  `${anyOf(`failed|could not|couldn['’]t|cannot|can['’]t|(?:was|is|were|are|has)(?: not|n['’]t)|nicht|fehlgeschlagen|échoué|mislukt|не удалось`)}|失败|失敗|ません|실패`,
  'iu',
);
/** The ways in which a site says that it has not done a thing. Narrower than a denial, as no text is being looked for. */
const REFUSAL = new RegExp(
  `^\\W*${anyOf('error|sorry|oops|failed|unable to|invalid|fehler|erreur|errore|erro|ошибка|błąd')}|${anyOf(
    `(?:could not|couldn['’]t|cannot|can['’]t)(?! be (?:undone|reversed|changed))|not (?:been )?(?:saved|sent|submitted|deleted|updated|created|added|allowed|permitted|valid)|already (?:exists|taken|in use)|(?:is|been) taken|does not exist|is invalid|went wrong|an error|(?:permission|access) denied|(?:was|has been|been) (?:refused|declined|rejected)|has failed|nicht gespeichert|fehlgeschlagen|не удалось`,
  )}|${anyOf('failed')}\\W*$|失败|失敗`,
  'iu',
);
const OWN_WORDS = 12;
const CLAUSE_END = /[.!?;:,|\n。！？；：，–—]/u;

export const denies = (text: string): boolean => DENIAL.test(text);

export const refuses = (text: string): boolean => REFUSAL.test(text);

const withValue = (node: ScreenNode): ScreenNode =>
  node.value ? { ...node, name: [node.name, node.value].filter(Boolean).join(': ') } : node;

/** Each line as a person reads it. A cell ends a clause as a full stop does, so a tab parts cells. */
function sentencesOf({ nodes, front }: Screen): string[] {
  const parted = nodes.map((node, at) => {
    // A button and the word after it are two words, however close they stand.
    const isJoint = /[\p{L}\p{N}]$/u.test(nodes[at - 1]?.name ?? '') && /^[\p{L}\p{N}]/u.test(node.name);
    return {
      ...node,
      touches: node.touches && !isJoint,
      name: (node.join === 'cell' ? '\t' : '') + withValue(node).name,
    };
  });
  return [...(front ? [front.text] : []), ...screenLines(parted).map(printSentence)];
}

/**
 * The lines in which a screen says `text`: in whole words, and with nothing in the clause that denies it. `{}` stands
 * for any words. `own` are texts that the user gave, whose words deny nothing.
 */
export function linesSaying(screen: Screen, text: string, own: readonly string[] = []): string[] {
  const parts = text.split('{}').filter((part) => part.trim());
  // A site may show what was typed in its own way, as with Markdown, so only the first words of that are looked for.
  const words = own.includes(text.trim()) ? (text.match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, OWN_WORDS) : [];
  const [pieces, gap] = words.length > 1 ? [words, String.raw`[^\p{L}\p{N}]+`] : [parts, '.{1,200}?'];
  const pattern = new RegExp(pieces.map((piece) => wholly(piece.trim()).source).join(gap), 'giu');
  const shown = sentencesOf(screen).join('\n');
  const withoutOwn = (clause: string) => own.reduce((rest, one) => rest.replaceAll(one, ''), clause);
  return [...(parts.length > 0 ? shown.matchAll(pattern) : [])].flatMap(({ index, 0: found }) => {
    const before = shown.slice(shown.lastIndexOf('\n', index) + 1, index);
    const [after = ''] = shown.slice(index + found.length).split('\n', 1);
    const clauses = (side: string) => withoutOwn(side).replaceAll('\t', '|').split(CLAUSE_END);
    const goesOn = CLAUSE_END.test(found.at(-1) ?? '') ? '' : (clauses(after)[0] ?? '');
    // Who expects a refusal finds more of its kind around it.
    const isDenied = !denies(text) && (denies(clauses(before).at(-1) ?? '') || FAILING.test(goesOn));
    return isDenied ? [] : before + found + after;
  });
}

/** The lines that are a page's own words: not a table's rows, and not controls alone. */
export const messageLines = ({ nodes }: Screen): ScreenNode[][] =>
  screenLines(nodes).filter(
    (line) => cellCount(line) < TABLE_CELLS && line.some((node) => !isControl(node) && !node.ambient && node.name),
  );

export const TABLE_CELLS = 3;

export const cellCount = (line: readonly ScreenNode[] = []): number =>
  line.filter(({ join }) => join === 'cell').length + 1;
