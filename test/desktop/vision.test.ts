import { expect, test } from 'vitest';
import { runSeeing, spotOf } from '../support/pictures.ts';
import { useDesktop } from './desktop.ts';

const desktop = useDesktop({ size: '2000x1200' });
const CLICK = 'click(at("the red spot"))';

async function onBoard(calls, scale) {
  desktop.rig.launch('qt-canvas', [], { QT_SCALE_FACTOR: scale });
  const { workspace, shows, observe } = await desktop.open();
  await shows('Log:');
  await expect.poll(async () => spotOf(await workspace.screenshot(), 'red'), { timeout: 30_000 }).toBeDefined();
  return { ...(await runSeeing(workspace, calls)), log: /Log: (.*)/.exec(await observe())?.[1] };
}

test('a canvas is pictured, and is clicked, typed on, scrolled and dragged over at scale 1', async () => {
  const calls = [
    CLICK,
    'type(at("the blue spot"), "aÉ")',
    'scroll("down", at("the red spot"))',
    'drag(at("the blue spot"), at("the red spot"))',
  ];
  const { log, images } = await onBoard(calls, '1');
  expect(log).toBe('down red; up red; down blue; up blue; a; É; wheel red; down blue; up red;');
  expect(images.every(Boolean)).toBe(true);
});

test('a grounded click lands on its canvas target at scale 2', async () => {
  const { log, images } = await onBoard([CLICK], '2');
  expect([log, images[0].width > 800]).toEqual(['down red; up red;', true]);
});
