import { existsSync, readFileSync } from 'node:fs';
import { plural, shorten } from '../../util/text.ts';
import { readSteps, type StepRecord } from '../read-steps.ts';
import type { Trial } from '../trial.ts';
import { type Markup, markup } from './markup.ts';

const MAX_PICTURE_BYTES = 20 * 2 ** 20;
const MAX_STEPS_SHOWN = 30;
const MAX_SCREEN_CHARACTERS = 4000;

export const MARKS = { passed: '✓', failed: '✗', error: '!' };

export const outcomeOf = ({ outcome, error }: Trial): string =>
  `${MARKS[outcome]} ${error ? `error (${error})` : outcome}`;

const stepView = ({ number, thought, action, results, screen }: StepRecord): Markup => markup`
<div class="step"><span class="soft">${number}</span><div>
${thought && markup`<p><i>${shorten(thought, 600)}</i></p>`}<pre>${shorten(action, 1000)}</pre>
${results.map((result) => markup`<p class="soft">${shorten(result, 400)}</p>`)}
<details><summary class="soft">Screen before</summary><pre>${shorten(screen, MAX_SCREEN_CHARACTERS)}</pre></details>
</div></div>`;

function stepsView(steps: StepRecord[]): Markup {
  const left = steps.length - MAX_STEPS_SHOWN;
  const more = left > 0 && markup`<p class="soft">And ${plural(left, 'more step')}.</p>`;
  return markup`${steps.slice(0, MAX_STEPS_SHOWN).map(stepView)}${more}`;
}

const listView = (title: string, items: string[] = []) =>
  items.length > 0 && markup`<h4>${title}</h4><ul>${items.map((item) => markup`<li>${shorten(item, 500)}</li>`)}</ul>`;

/** Shows runs from their journals. Pictures are embedded until the report would grow too large. */
export class RunViews {
  private readonly home: string;
  private pictureBytes = 0;

  constructor(home: string) {
    this.home = home;
  }

  single(trial: Trial): Markup {
    const { task, steps } = readSteps(this.home, trial.run);
    return markup`<p>${task}</p><div class="sides">
${steps.length > 0 && markup`<div>${stepsView(steps)}</div>`}<div>${this.ending(trial)}</div></div>`;
  }

  /** Two runs of one task, from the first step at which they do something different. */
  sideBySide(trials: [Trial, Trial]): Markup {
    const runs = trials.map(({ run }) => readSteps(this.home, run));
    const [a = [], b = []] = runs.map(({ steps }) => steps);
    const differing = a.findIndex((step, index) => step.action !== b[index]?.action);
    const shared = differing < 0 ? a.length : differing;
    const same = markup`<details><summary class="soft">${plural(shared, 'step')} the same in both</summary>
${stepsView(a.slice(0, shared))}</details>`;
    const sides = trials.map(
      (
        trial,
        side,
      ) => markup`<section><h3>${trial.variant} <span class="${trial.outcome}">${outcomeOf(trial)}</span></h3>
${stepsView(runs[side]?.steps.slice(shared) ?? [])}${this.ending(trial)}</section>`,
    );
    return markup`<p>${runs[0]?.task}</p>${shared > 0 && same}<div class="sides">${sides}</div>`;
  }

  private ending(trial: Trial): Markup {
    const { outcome, reason, answer, error, consoleErrors, failedRequests, screenshot, run } = trial;
    const requests = failedRequests?.map((request) => `${request.url} (${request.reason})`);
    const evidence = [listView('Console errors', consoleErrors), listView('Failed requests', requests)];
    return markup`${reason && markup`<p class="${outcome}">${reason}</p>`}
${answer && !error && markup`<p>Answer: ${shorten(answer, 1000)}</p>`}
${outcome !== 'passed' && [this.picture(screenshot), evidence]}
${run && markup`<pre class="soft">errand runs show ${run}</pre>`}`;
  }

  private picture(path: string | undefined): Markup | undefined {
    if (!path || !existsSync(path)) return undefined;
    if (this.pictureBytes > MAX_PICTURE_BYTES) return markup`<p class="soft">Its screenshot is in ${path}</p>`;
    const encoded = readFileSync(path, 'base64');
    this.pictureBytes += encoded.length;
    return markup`<img alt="The final screen" src="data:image/png;base64,${encoded}">`;
  }
}
