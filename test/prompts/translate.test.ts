import { expect, test } from 'vitest';
import { compareParts } from '../../src/prompts/translation/lost-parts.ts';
import { explainFaults, faultsIn, listOriginals, Translation } from '../../src/prompts/translation/translation.ts';
import { parseText } from '../../src/prompts/write-out.ts';
import { packagePath } from '../../src/util/package-root.ts';

test.each([
  ['{{ a }} and {{ a }}', '{{ a }} und', ['{{ a }}'], []],
  ['{{ a | quote }}', '{{ a }}', ['| quote'], []],
  ['{% block a %}x{% endblock %}', '{% block b %}y{% endblock %}', ['{% block a %}'], ['b']],
  ['{% if a == "cut" %}x{% endif %}', '{% if a == "kurz" %}y{% endif %}', [`the template's string "cut"`], []],
  [
    'Say "plan" in <action>, or use read().',
    'Sag "Plan" in <Aktion>, oder lies().',
    ['"plan"', '<action>', 'read('],
    [],
  ],
  ['{{ a or "no rows" }} for {{ b }}', 'Für {{ b }}: {{ a or "keine Zeilen" }}', [], []],
])('a translation of %s is checked', (original, translated, lost, added) => {
  expect(compareParts(parseText(original), parseText(translated))).toEqual({ lost, added });
});

test('the prompts of every shipped profile are to be translated, and each passes the check against itself', () => {
  const originals = listOriginals();
  expect(originals.map(({ key }) => key)).toEqual(expect.arrayContaining(['roles/planner', 'profiles/small/system']));
  expect(originals.map(({ key }) => key)).not.toContain('words');
  for (const original of originals)
    expect(explainFaults(faultsIn(original, original.file.source.text)), original.key).toBe('');
});

test('the German profile has every role, and nearly every other prompt', () => {
  const german = new Translation('Deutsch', packagePath('prompts', 'german'));
  const originals = listOriginals();
  const missing = originals.filter((one) => german.standingOf(one).state === 'missing').map(({ key }) => key);
  expect(missing.filter((key) => /(^|\/)(roles\/|role$|system$)/.test(key))).toEqual([]);
  expect(missing.length / originals.length).toBeLessThan(0.1);
});
