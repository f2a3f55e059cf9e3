import { test } from 'vitest';
import { DETOUR, expectSamePrompts, PLANNED, POINTING, RAMBLING } from './same-prompt.ts';

test.each([
  ['--strategy direct --verify --reflect', ['agent', 'edit', 'extractor', 'reflector', 'evaluator'], DETOUR],
  ['--strategy planned --allow-host 127.0.0.1 --search-url SITE --search-before plan', PLANNED, []],
  ['--strategy code --verify --read-only --allow-path .', ['agent', 'evaluator'], []],
  ['--strategy auto --profile german,careful --collect', ['agent'], []],
  ['--vision on', ['agent', 'grounding'], POINTING],
  ['--context-window 4000', ['agent', 'summary'], RAMBLING],
])('render, eval and run give every role the same text: %s', (flags, roles, steps) =>
  expectSamePrompts(flags.split(' '), roles, steps),
);
