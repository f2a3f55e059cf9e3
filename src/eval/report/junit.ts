import { sum } from '../statistics/estimates.ts';
import type { Evaluation } from '../summarise.ts';
import type { Trial } from '../trial.ts';
import { markup } from './markup.ts';

function counts(trials: readonly Trial[]) {
  const count = (wanted: Trial['outcome']) => trials.filter(({ outcome }) => outcome === wanted).length;
  const time = sum(trials.map(({ seconds }) => seconds)).toFixed(3);
  return markup`tests="${trials.length}" failures="${count('failed')}" errors="${count('error')}" time="${time}"`;
}

/** JUnit XML, with a test suite for each variant and a test case for each run. */
export function junit({ suite, variants, repeats, results }: Evaluation): string {
  const testCase = (group: string, { task, repeat, seconds, outcome, error, reason, run }: Trial) => {
    const name = repeats > 1 ? `${task} #${repeat}` : task;
    return markup`    <testcase classname="${group}" name="${name}" time="${seconds.toFixed(3)}">${[
      outcome === 'failed' && markup`<failure message="${reason}">${reason}</failure>`,
      outcome === 'error' && markup`<error type="${error}" message="${reason}">${reason}</error>`,
      run && markup`<system-out>errand runs show ${run}</system-out>`,
    ]}</testcase>\n`;
  };
  const suites = variants.map(({ name }) => {
    const trials = results.filter(({ variant }) => variant === name);
    const group = variants.length > 1 ? `${suite} (${name})` : suite;
    const cases = trials.map((trial) => testCase(group, trial));
    return markup`  <testsuite name="${group}" ${counts(trials)}>\n${cases}  </testsuite>\n`;
  });
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="${suite}" ${counts(results)}>\n${suites}</testsuites>\n`.source;
}
