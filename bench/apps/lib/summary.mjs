// The table at the end of a run.
const HEADINGS = ['', 'solved', 'false done', 'collateral', 'steps', 'seconds', 'tokens'];
const KEY = 'Steps and seconds are means. Tokens are the median, over solved tasks, of those evaluated or generated.';

const layOut = ([label, ...cells]) => label.padEnd(14) + cells.map((cell) => String(cell).padStart(12)).join('');

/** The median, over the solved tasks, of the tokens that the model evaluated or generated. */
function medianTokens(results) {
  const costs = results
    .filter(({ solved, usage }) => solved && usage)
    .map(({ usage }) => usage.inputTokens - usage.cachedTokens + usage.outputTokens)
    .sort((a, b) => a - b);
  if (costs.length === 0) return '-';
  return Math.round((costs[(costs.length - 1) >> 1] + costs[costs.length >> 1]) / 2);
}

function line(label, results) {
  const count = (test) => results.filter(test).length;
  const mean = (field) => (results.reduce((sum, result) => sum + (result[field] ?? 0), 0) / results.length).toFixed(1);
  return layOut([
    label,
    `${count((result) => result.solved)}/${results.length}`,
    count((result) => result.falseDone),
    count((result) => result.collateral),
    mean('steps'),
    mean('seconds'),
    medianTokens(results),
  ]);
}

export function summary(results) {
  const by = (field) =>
    [...new Set(results.map((result) => result[field]))]
      .map((value) =>
        line(
          value,
          results.filter((result) => result[field] === value),
        ),
      )
      .join('\n');
  return [layOut(HEADINGS), by('app'), by('level'), by('kind'), line('all', results), KEY].join('\n\n');
}
