import { percent, range } from '../../core/figures.ts';
import { groupBy } from '../../util/group-by.ts';
import { plural } from '../../util/text.ts';
import type { ReadyVariant } from '../ready-variant.ts';
import { printP } from '../statistics/verdict.ts';
import type { Evaluation } from '../summarise.ts';
import { seatOf, type Trial } from '../trial.ts';
import { figuresOf, spendingOf } from './figures.ts';
import { type Markup, markup } from './markup.ts';
import { promptChanges } from './prompt-changes.ts';
import { MARKS, outcomeOf, RunViews } from './run-views.ts';
import { STYLE } from './style.ts';

const MAX_CARDS = 200;

type Cell = string | Markup;

const table = ([headings = [], ...rows]: Cell[][]): Markup => markup`<div class="scrolls" tabindex="0"><table>
<thead><tr>${headings.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr></thead><tbody>
${rows.map(([name, ...cells]) => markup`<tr><th scope="row">${name}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`)}
</tbody></table></div>`;

const card = (title: Markup, body: Markup, open: boolean): Markup =>
  markup`<details class="card" ${open && 'open'}><summary>${title}</summary><div>${body}</div></details>`;

function cards<Item>(heading: string, items: Item[], view: (item: Item, isFirst: boolean) => Markup): Markup | false {
  const cut =
    items.length > MAX_CARDS && markup`<p class="soft">These are the first ${MAX_CARDS}. The JSON has all.</p>`;
  const shown = items.slice(0, MAX_CARDS).map((item, index) => view(item, index === 0));
  return items.length > 0 && markup`<h2>${heading} <span class="soft">${items.length}</span></h2>${shown}${cut}`;
}

function chart({ variants, winner }: Evaluation): Markup {
  const rows = variants.map(({ name, success, interval }) => {
    const [low, high] = interval;
    const label = `${name}: ${percent(success)}, 95% interval ${range(interval)}`;
    return markup`<span>${name}</span><div class="track ${name === winner && 'won'}" role="img" aria-label="${label}">
<div class="bar" style="width: ${percent(success)}"></div>
<div class="whisker" style="left: ${percent(low)}; width: ${percent(high - low)}"></div></div><b>${percent(success)}</b>`;
  });
  return markup`<div class="chart">${rows}
<div class="axis soft" aria-hidden="true"><span>0%</span><span>50%</span><span>100%</span></div></div>`;
}

const comparisonsView = ({ comparisons }: Evaluation) =>
  comparisons.length > 1 &&
  markup`<h2>Pair by pair</h2>${table([
    ['Comparison', 'Points', 'Alone', 'Corrected'],
    ...comparisons.map(({ a, b, difference, p, adjustedP }) => [
      `${b} against ${a}`,
      (difference * 100).toLocaleString('en', { signDisplay: 'exceptZero', maximumFractionDigits: 1 }),
      printP(p),
      printP(adjustedP),
    ]),
  ])}`;

function diffLine(line: string): Markup {
  if (line.startsWith('+')) return markup`<ins>${line}</ins>`;
  return line.startsWith('-') ? markup`<del>${line}</del>` : markup`<span class="soft">${line}</span>`;
}

function changesView(first: ReadyVariant, other: ReadyVariant): Markup {
  const changes = promptChanges(first, other);
  const files = changes.map(({ name, diff }) =>
    card(
      markup`<b>${name}</b>`,
      markup`<pre class="diff">${diff.split('\n').map(diffLine)}</pre>`,
      changes.length <= 3,
    ),
  );
  return markup`<h2>From ${first.name} to ${other.name}</h2>
${changes.length > 0 ? files : markup`<p>Their prompts and settings are the same.</p>`}`;
}

/** Where a variant passed and the first failed, or the reverse. */
function flipsOf({ results, variants }: Evaluation): [Trial, Trial][] {
  const scored = results.filter(({ outcome }) => outcome !== 'error');
  return [...groupBy(scored, seatOf).values()].flatMap((trials) => {
    const first = trials.find(({ variant }) => variant === variants[0]?.name);
    return trials.flatMap((other): [Trial, Trial][] =>
      first && other.outcome !== first.outcome ? [[first, other]] : [],
    );
  });
}

function runsView(evaluation: Evaluation, views: RunViews): Markup {
  const { results, repeats, variants } = evaluation;
  const title = (...trials: [Trial, ...Trial[]]) => {
    const [{ task, repeat }] = trials;
    const badge = (trial: Trial) =>
      markup` <span class="${trial.outcome}">${outcomeOf(trial)}${variants.length > 1 && ` with ${trial.variant}`}</span>`;
    return markup`<b>${task}</b>${repeats > 1 && ` #${repeat}`}${trials.map(badge)}`;
  };
  const flips = flipsOf(evaluation);
  const shown = new Set(flips.flat());
  const rest = (wanted: Trial['outcome']) => results.filter((trial) => trial.outcome === wanted && !shown.has(trial));
  const single = (trial: Trial, isFirst: boolean) =>
    card(title(trial), views.single(trial), isFirst && shown.size === 0);
  return markup`${cards('Tasks that flipped', flips, (pair, isFirst) => card(title(...pair), views.sideBySide(pair), isFirst))}
${cards('Errors', rest('error'), single)}
${cards(flips.length > 0 ? 'Other failures' : 'Failures', rest('failed'), single)}`;
}

function tasksView({ results, variants }: Evaluation): Markup {
  const names = variants.map(({ name }) => name);
  const mark = (trial: Trial) =>
    markup` <span class="${trial.outcome}" role="img" aria-label="${trial.outcome}">${MARKS[trial.outcome]}</span>`;
  const rows = [...groupBy(results, ({ task }) => task)].map(([task, trials]) => [
    task,
    ...names.map((name) => markup`${trials.filter(({ variant }) => variant === name).map(mark)}`),
  ]);
  return markup`<h2>Every task</h2>${table([['Task', ...names], ...rows])}`;
}

/** One file with no script, which loads nothing. */
export function htmlReport(evaluation: Evaluation, [first, ...others]: readonly ReadyVariant[], home: string): string {
  const { suite, tasks, repeats, variants, winner, verdict, caveats } = evaluation;
  const models = [...new Set(variants.map(({ model }) => model))];
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${suite}: Errand evaluation</title><style>${STYLE}</style></head><body><main>
<h1>${suite}</h1>
<p class="soft">${[plural(tasks, 'task'), plural(repeats, 'repeat'), ...models].join(' · ')}</p>
<div class="verdict ${winner !== null && 'won'}">${verdict}${caveats.map((text) => markup`<p class="error">${text}</p>`)}</div>
${chart(evaluation)}
${table(figuresOf(evaluation))}
<p class="soft">Bars show success, and lines its 95% interval. ${spendingOf(evaluation)}</p>
${comparisonsView(evaluation)}
${first && others.map((other) => changesView(first, other))}
${runsView(evaluation, new RunViews(home))}
${tasksView(evaluation)}
</main></body></html>
`.source;
}
