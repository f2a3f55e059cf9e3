// The peer: at each message, walks the active window with xa11y and nothing else. Finding the window is not timed.
import { App } from '@crowecawcaw/xa11y';

async function walk(element) {
  const { role, name, value, bounds, enabled, visible, focused } = element;
  const nodes = [{ role, name, value, bounds, enabled, visible, focused }];
  for (const child of await element.children()) nodes.push(...(await walk(child)));
  return nodes;
}

process.on('message', async () => {
  const windows = (await Promise.all((await App.list()).map((app) => app.children()))).flat();
  const window = windows.find(({ active }) => active);
  const began = performance.now();
  const nodes = await walk(window);
  process.send({ ms: performance.now() - began, nodes: nodes.length, title: window.name });
});
