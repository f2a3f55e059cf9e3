import { median } from '../support/median.js';

/** Wilson's 95% interval for a share of `count` tries. */
function interval(share, count) {
  const z = 1.96;
  const centre = share + z ** 2 / (2 * count);
  const spread = z * Math.sqrt((share * (1 - share)) / count + z ** 2 / (4 * count ** 2));
  return [centre - spread, centre + spread].map((bound) => bound / (1 + z ** 2 / count));
}

const percent = (share) => `${(share * 100).toFixed(1)}%`;

export function report(rows) {
  const solved = rows.filter((row) => row.reward > 0).length;
  const share = solved / rows.length;
  const replies = rows.flatMap((row) => row.replies);
  // Seeds of one task are not independent, so the interval counts tasks.
  const bounds = interval(share, new Set(rows.map((row) => row.task)).size);
  const typical = (measure) => median(replies.map(measure));
  return [
    `solved: ${solved} of ${rows.length} (${percent(share)}; 95% interval ${bounds.map(percent).join(' to ')})`,
    `ended by an error: ${rows.filter((row) => row.error).length}`,
    `malformed replies: ${rows.reduce((sum, row) => sum + row.malformed, 0)} of ${replies.length}`,
    `median newly evaluated tokens a step: ${typical((reply) => reply.evaluated)}`,
    `median newly evaluated plus generated tokens a step: ${typical((reply) => reply.evaluated + reply.generated)}`,
    `median seconds a model call: ${(typical((reply) => reply.ms) / 1000).toFixed(1)}`,
  ].join('\n');
}
