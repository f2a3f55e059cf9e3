import { GRAMMAR } from './grammar.js';

const DEPTH = 6;
const SPELLINGS = {
  '‹': ['{% ', '{% ', '{%- ', '{%'],
  '›': [' %}', ' %}', ' -%}'],
  '«': ['{{ ', '{{ ', '{{- '],
  '»': [' }}', ' }}', ' -}}'],
  '⏎': ['\n'],
  '␣': [' ', '\t'],
};

/** The files of one case. The same seed gives the same files. */
export function randomCase(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const pick = (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((state / 2 ** 32) * choices.length)];
  };
  const expand = (rule, depth, standsAlone) => {
    if (rule === 'reference' && standsAlone) return '';
    const form = pick(depth > 0 ? GRAMMAR[rule].forms : GRAMMAR[rule].leaves);
    return form.replace(/\$([a-z]+)|[‹›«»⏎␣]/g, (mark, inner) =>
      inner ? expand(inner, depth - 1, standsAlone) : pick(SPELLINGS[mark]),
    );
  };
  const files = { 'part.md': expand('body', DEPTH - 1, true) };
  for (const name of ['main', 'base', 'middle', 'macros']) files[`${name}.md`] = expand(name, DEPTH, false);
  files['main.md'] = `{% set shared = 1 %}${files['main.md']}`;
  return files;
}
