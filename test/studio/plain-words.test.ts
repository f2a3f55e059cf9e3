import { expect, test } from 'vitest';
import { plainWords } from '../../ui/shared/plain-words.ts';

test.each([
  [
    'shop.test is not an allowed host. Add it with --allow-host.',
    'shop.test is not an allowed host. Add it with “Allowed hosts”.',
  ],
  ['Try again, or raise --model-timeout.', 'Try again, or raise the server’s setting “Model timeout”.'],
  [
    '--experiment needs --subject ID, such as the id of your user.',
    '“Experiment” needs “Subject”, such as the id of your user.',
  ],
  ['There is no run "a". "errand runs list" shows their ids.', 'There is no run "a".'],
  [
    'It needs a sign-in. Run "errand tools login mail".',
    'It needs a sign-in. That has to be set up where the server was started.',
  ],
  [
    'script:7: There is no link "use --force". --heal may repair that line.',
    'Line 7: There is no link "use --force". “Let the model repair the script” may repair that line.',
  ],
])('a message loses its flags and commands: %s', (message, words) => {
  expect(plainWords(message)).toBe(words);
});
