import { test } from 'vitest';
import { expectSamePrompts } from './same-prompt.ts';

test(
  'render, eval and run give the agent the same text, with every rule and the note',
  () => expectSamePrompts([], ['agent']),
  120_000,
);
