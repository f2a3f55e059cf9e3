import { test } from 'vitest';
import { expectSamePrompts, PLANNED } from './same-prompt.ts';

test.each([
  ['--strategy direct --verify --read-only', ['agent', 'evaluator']],
  ['--strategy planned --allow-host 127.0.0.1', PLANNED],
  ['--strategy code --verify --allow-path .', ['agent', 'evaluator']],
  ['--strategy auto --profile german,careful --collect', ['agent']],
])('render, eval and run give every role the same text: %s', (flags, roles) =>
  expectSamePrompts(flags.split(' '), roles),
);
