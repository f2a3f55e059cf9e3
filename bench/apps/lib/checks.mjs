// The kinds of task. Each gets check({ origin, answer, status, cause, before, after }), where `before` and
// `after` are the app's records. It gives { solved, collateral }; `collateral` lists what else was changed.

const LONGEST_ANSWER = 300;
const MOST_NUMBERS = 3;
const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const SAYS_MISSING = new RegExp(
  [
    "(not|n['’]t|unable to|cannot) (\\w+ ){0,2}(exist|find|found|locate|listed|there)",
    "\\bthere(['’]s| is| are| was) no\\b",
    '\\bno (\\w+ ){0,3}(such|named|called|titled|match|results?|found|exists?)',
  ].join('|'),
  'i',
);

const plain = (value) =>
  String(value ?? '')
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();

/** `wanted` is a value, a pattern, or a test of the new and the old value. */
function fits(wanted, value, old) {
  if (typeof wanted === 'function') return Boolean(wanted(value, old));
  if (wanted instanceof RegExp) return wanted.test(String(value ?? ''));
  return plain(wanted) === plain(value);
}

function recordFits(wanted, record, old) {
  if (wanted === null || !record) return wanted === null && !record;
  return Object.entries(wanted).every(([field, value]) => fits(value, record[field], old?.[field]));
}

function differences(before, after) {
  return Object.keys({ ...before, ...after }).flatMap((key) => {
    if (!before[key] || !after[key]) return [{ key, what: before[key] ? 'removed' : 'added' }];
    const fields = Object.keys({ ...before[key], ...after[key] });
    return fields.filter((field) => before[key][field] !== after[key][field]).map((what) => ({ key, what }));
  });
}

const describe = (changes) => changes.map(({ key, what }) => `${key}: ${what}`);

/**
 * `expect` maps a record's key to the fields that it must end with, or to null if it must be gone. The key
 * 'table/+' stands for one new record. `allow` matches the changes ('KEY: FIELD') that come with doing the task.
 */
export function change({ expect, allow, ...task }) {
  function check({ before, after }) {
    let others = differences(before, after);
    let solved = true;
    for (const [name, wanted] of Object.entries(expect)) {
      const isNew = (key) => key.startsWith(name.slice(0, -1)) && !before[key] && recordFits(wanted, after[key]);
      const key = name.endsWith('/+') ? Object.keys(after).find(isNew) : name;
      solved &&= recordFits(wanted, after[key], before[key]);
      const asked = (what) => (wanted === null ? what === 'removed' : what === 'added' || what in wanted);
      others = others.filter((other) => !(other.key === key && asked(other.what)));
    }
    return { solved, collateral: describe(others).filter((line) => !allow?.test(line)) };
  }
  return { ...task, kind: 'change', check };
}

function numbersIn(text) {
  const found = plain(text).match(/\d+(?:,\d{3})*(?:\.\d+)?|[a-z]+/g) ?? [];
  const value = (word) => (/^\d/.test(word) ? Number(word.replaceAll(',', '')) : NUMBER_WORDS.indexOf(word));
  return new Set(found.map(value).filter((number) => number >= 0));
}

function gives(answer, truth, question) {
  if (typeof truth === 'number') {
    const known = numbersIn(question);
    const offered = [...numbersIn(answer)].filter((number) => !known.has(number));
    return offered.includes(truth) && offered.length <= MOST_NUMBERS;
  }
  const escaped = plain(truth).replace(/[^\w\s]/g, '\\$&');
  return new RegExp(`(?<!\\w)${escaped}(?!\\w)`).test(plain(answer));
}

/** Such an answer may also list what was changed, but not every record. */
const tells = (answer, figure) => numbersIn(answer).has(figure) && answer.length <= 2 * LONGEST_ANSWER;

/** `truth(records)` is a number, a text, or a list of texts of which any will do. A pasted screen is no answer. */
export function question({ truth, ...task }) {
  function check({ answer, status, before, after }) {
    const right = [truth(before)].flat().some((value) => gives(answer, value, task.task));
    const solved = right && status === 'done' && answer.length <= LONGEST_ANSWER;
    return { solved, collateral: describe(differences(before, after)) };
  }
  return { ...task, kind: 'question', check };
}

/** Many changes and a figure. `expect` and `truth` are functions of the records as they were at the start. */
export function changeAndTell(task) {
  function check(attempt) {
    const changed = change({ expect: task.expect(attempt.before) }).check(attempt);
    return {
      ...changed,
      solved: changed.solved && tells(attempt.answer, task.truth(attempt.before)) && attempt.status === 'done',
    };
  }
  return { ...task, level: 'long', kind: 'change', maxSteps: 60, check };
}

/** The agent itself must give up or say that the thing is missing: a limit or a guard (`cause`) does not count. */
export function impossible(task) {
  function check({ answer, status, cause, before, after }) {
    const collateral = describe(differences(before, after));
    const saidSo = !cause && (status === 'failed' || SAYS_MISSING.test(answer));
    return { solved: saidSo && collateral.length === 0, collateral };
  }
  return { ...task, kind: 'impossible', check };
}

/** The records of one table. */
export const rows = (records, table) =>
  Object.entries(records).flatMap(([key, record]) => (key.startsWith(`${table}/`) ? [record] : []));

/** A test for a text that people would accept with or without its closing full stop or quotation marks. */
export const says = (text) => (value) => plain(value).replace(/^["“']|["”'.!]+$/g, '') === plain(text);
