import { expect, test } from 'vitest';
import { agentRig } from '../support/agent.ts';
import { runSeeing } from '../support/pictures.ts';
import { BOARD } from './pages.ts';

const rig = agentRig({ '/': BOARD });

test('Python has at() too', async () => {
  const workspace = await rig.errand.open({ url: rig.site.origin });
  await runSeeing(workspace, ['for name in ["red", "blue"]: click(at(f"the {name} spot"))'], { strategy: 'code' });
  expect(await workspace.evaluate('log')).toEqual(['mousedown red', 'mouseup red', 'mousedown blue', 'mouseup blue']);
});
