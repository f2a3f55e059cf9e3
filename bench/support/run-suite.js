// node bench/support/run-suite.js NAME [FLAGS OF errand eval]   Runs bench/NAME/suite.js, then adds what each step
// cost, from the journals. An interrupted run goes on where it stopped.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from './median.js';

const MALFORMED =
  /^errors\/(no-action|empty-action|call-syntax|reply-cut|unknown-action|bad-arguments|(missing|ambiguous)-control)$/;

const local = (path) => fileURLToPath(new URL(path, import.meta.url));
const [suite, ...flags] = process.argv.slice(2);
const home = process.env.ERRAND_HOME ?? local(`../../.cache/${suite}-home`);
const args = [local('../../dist/cli.js'), 'eval', local(`../${suite}/suite.js`), '--json', ...flags];
const options = {
  env: { ...process.env, ERRAND_HOME: home },
  stdio: ['ignore', 'pipe', 'inherit'],
  maxBuffer: 2 ** 28,
};
const { stdout, status } = spawnSync(process.execPath, args, options);
if (stdout.length === 0) process.exit(status ?? 1);

const eventsOf = ({ run }) =>
  run
    ? readFileSync(join(home, 'runs', run, 'journal.jsonl'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : [];
const percent = (share) => `${(share * 100).toFixed(1)}%`;

const { variants, results } = JSON.parse(stdout);
for (const { name, passed, success, interval } of variants) {
  const trials = results.filter(({ variant }) => variant === name);
  const events = trials.flatMap(eventsOf);
  const replies = events.filter(({ type }) => type === 'replied');
  const evaluated = ({ usage }) => usage.inputTokens - usage.cachedTokens;
  console.log(`${name}
  solved: ${passed} of ${trials.length} (${percent(success)}; 95% interval ${interval.map(percent).join(' to ')})
  ended by an error: ${trials.filter(({ outcome }) => outcome === 'error').length}
  malformed replies: ${events.filter(({ code }) => MALFORMED.test(code)).length} of ${replies.length}
  median newly evaluated tokens a step: ${median(replies.map(evaluated))}
  median newly evaluated plus generated tokens a step: ${median(replies.map((reply) => evaluated(reply) + reply.usage.outputTokens))}
  median seconds a model call: ${(median(replies.map(({ ms }) => ms)) / 1000).toFixed(1)}`);
}
