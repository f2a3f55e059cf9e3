import { ErrandError, errorText } from '../core/errors.ts';
import type { RunResult } from '../core/events.ts';
import { mapText } from '../core/message.ts';
import { fill } from '../core/placeholders.ts';
import { printNodes } from '../core/print-screen.ts';
import type { Screen } from '../core/screen.ts';
import { dataMismatch, matchText, show } from './match.ts';
import type { Task } from './suite/load-suite.ts';
import type { Expectations, TaskContext } from './suite/schema.ts';
import { type CheckResult, tokensOf } from './trial.ts';

/** The screen as a person reads it and as a model does. Title and address are no part of either. */
function readingsOf({ nodes, front }: Screen): string[] {
  const words = nodes.flatMap(({ name, value }) => [name, value]);
  return [[front?.text, ...words].filter(Boolean).join(' '), printNodes(nodes)];
}

function* checkText(expect: Expectations, screen: Screen, { result, vars }: Ended): Generator<CheckResult> {
  // With a cause, the answer is Errand's own sentence.
  const texts = { screen: readingsOf(screen), url: [screen.location], answer: [result.cause ? '' : result.answer] };
  for (const check of ['screen', 'url', 'answer'] as const) {
    const conditions = [expect[check] ?? []].flat().flatMap((matcher) => matchText(texts[check], matcher, vars));
    for (const [wanted, passed] of conditions) {
      const found = passed ? '' : `, but it is ${show(texts[check][0])}`;
      yield { check, passed, detail: `expected the ${check} ${wanted}${found}` };
    }
  }
}

function* checkResult(task: Task, { result, vars }: Ended): Generator<CheckResult> {
  const { screen, url, js, judge, data, maxSteps, maxTokens, status: named } = task.expect ?? {};
  // Where the world is checked, it decides. An answer counts only from a run that says it is done.
  // A script has checks of its own, so it must always reach its end.
  const checksWorld = [screen, url, js, judge, task.check].some((check) => check !== undefined);
  const status = named ?? ((task.script || !checksWorld) && 'done');
  if (status) {
    const passed = result.status === status;
    const found = passed ? '' : `, but it ended ${result.status}: ${show(result.answer)}`;
    yield { check: 'status', passed, detail: `expected the run to end ${status}${found}` };
  }
  if (data !== undefined) {
    const mismatch = dataMismatch(
      mapText(data, (text) => fill(text, vars)),
      result.data,
    );
    yield { check: 'data', passed: !mismatch, detail: mismatch ?? `expected the data to be ${show(data)}` };
  }
  const ceilings = [
    ['maxSteps', maxSteps, result.steps, 'steps'],
    ['maxTokens', maxTokens, tokensOf(result.usage), 'tokens'],
  ] as const;
  for (const [check, most, used, unit] of ceilings) {
    if (most) yield { check, passed: used <= most, detail: `expected at most ${most} ${unit}, and it took ${used}` };
  }
}

/** An expression that throws, as on a missing element, has found the page wrong: that is a failure, not a crash. */
async function checkScript(expression: string, { workspace, vars }: Ended): Promise<CheckResult> {
  const script = `(async (vars) => {
    try { const value = await (${expression.replace(/;\s*$/, '')}\n); return value ? '' : 'it is ' + JSON.stringify(value); }
    catch (error) { return 'it threw ' + error; }
  })(${JSON.stringify(vars)})`;
  const fault = await workspace.evaluate(script);
  return { check: 'js', passed: !fault, detail: `expected ${expression}${fault ? `, but ${fault}` : ''}` };
}

async function checkByCode(check: NonNullable<Task['check']>, ended: Ended): Promise<CheckResult> {
  const found = await (async () => check(ended))().catch((error) => {
    // So that node:assert and its kin can be used.
    if (error instanceof Error && error.name === 'AssertionError') return errorText(error);
    throw error;
  });
  if (typeof found !== 'boolean' && typeof found !== 'string') {
    throw new ErrandError(
      'input',
      `check() gave ${show(found)}. It must give true, false or the reason for a failure.`,
    );
  }
  return {
    check: 'check',
    passed: found === true,
    detail: typeof found === 'string' ? found : `check() gave ${found}`,
  };
}

type Ended = TaskContext & { result: RunResult };

/** Every check that needs no model. */
export async function runChecks(task: Task, screen: Screen, ended: Ended): Promise<CheckResult[]> {
  const checks = [...checkResult(task, ended), ...checkText(task.expect ?? {}, screen, ended)];
  for (const expression of [task.expect?.js ?? []].flat()) checks.push(await checkScript(expression, ended));
  if (task.check) checks.push(await checkByCode(task.check, ended));
  return checks;
}
