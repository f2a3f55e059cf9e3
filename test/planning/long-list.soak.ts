import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentRig } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';

const ROWS = 750;

/** It draws so slowly that one call cannot reach its end. */
const rig = agentRig({
  '/': `<div id=pane style="height:100px;overflow:auto"><div role=grid id=grid style="position:relative;height:${ROWS * 20}px"></div></div><script>
    const draw = () => { const first = Math.min(${ROWS - 6}, Math.floor(pane.scrollTop / 20));
      grid.innerHTML = Array.from({ length: 6 }, (_, at) => '<div role=row style="position:absolute;height:20px;top:' +
        (first + at) * 20 + 'px"><span role=gridcell>' + ((first + at) >> 1) + '</span></div>').join('') };
    pane.onscroll = () => setTimeout(draw, 300); draw()</script>`,
});

test("a script's collect_table reads a list to its end, however long that takes", async () => {
  const script = join(tempDir({ 'job.py': `# url: ${rig.site.origin}/\ncollect_table(columns=["n"])\n` }), 'job.py');
  const { collected } = await rig.errand.replay(script, { collect: true }).result;
  expect(collected.rows.map(({ n }) => Number(n))).toEqual(Array.from({ length: ROWS }, (_, at) => at >> 1));
}, 400_000);
