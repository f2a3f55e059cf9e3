import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { createErrand } from '../../dist/index.js';
import { freePort } from '../support/free-port.js';
import { BROWSER, peerFile } from './prepare.js';
import { VIEWPORT } from './tools.js';

const CONTROL_ROLE =
  /^(button|link|checkbox|radio|switch|tab|menuitem\w*|option|treeitem|combobox|textbox|searchbox|slider|spinbutton|DisclosureTriangle)$/;

/** Runs in the page: the middle of the element's part in view, if a hit test there finds it. */
function pointOnScreen() {
  const rect = this.getClientRects?.()[0];
  if (!rect || this.getRootNode().host?.localName === 'input') return undefined;
  const [left, top] = [Math.max(rect.left, 0), Math.max(rect.top, 0)];
  const [right, bottom] = [Math.min(rect.right, innerWidth), Math.min(rect.bottom, innerHeight)];
  if (right - left < 2 || bottom - top < 2) return undefined;
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const hit = this.getRootNode().elementFromPoint(x, y);
  const isSlotted = hit && this.querySelector('slot') && this.getRootNode().host?.contains(hit);
  return this.contains(hit) || isSlotted ? { x, y } : undefined;
}

async function listedControls(session) {
  const { nodes } = await session.send('Accessibility.getFullAXTree');
  const controls = nodes.filter((node) => !node.ignored && CONTROL_ROLE.test(node.role?.value));
  const placed = controls.map(async ({ backendDOMNodeId: backendNodeId, role, name }) => {
    const { objectId } = (await session.send('DOM.resolveNode', { backendNodeId })).object;
    const call = { objectId, functionDeclaration: String(pointOnScreen), returnByValue: true };
    const point = (await session.send('Runtime.callFunctionOn', call)).result.value;
    return point ? [{ label: `${role.value} "${name?.value}"`, ...point }] : [];
  });
  return (await Promise.all(placed)).flat();
}

/** Pairs each listed control with the smallest of ours that lies there and is not yet taken. */
function unmatched(listed, ours) {
  const area = ({ bounds }) => bounds.width * bounds.height;
  const free = ours.filter((node) => !node.states?.includes('scrollable')).sort((a, b) => area(a) - area(b));
  return listed.filter(({ x, y }) => {
    const index = free.findIndex(
      ({ bounds: box }) =>
        x >= box.x - 1 && x <= box.x + box.width + 1 && y >= box.y - 1 && y <= box.y + box.height + 1,
    );
    return index < 0 || !free.splice(index, 1);
  });
}

/** Sets our screens against Chromium's accessibility tree, both taken of the same live tab. */
export async function coverage(origin, pages, home) {
  const { chromium } = createRequire(import.meta.url)(peerFile('playwright-core'));
  const port = await freePort();
  const [width, height] = VIEWPORT.split('x').map(Number);
  const options = { executablePath: BROWSER, viewport: { width, height }, args: [`--remote-debugging-port=${port}`] };
  const context = await chromium.launchPersistentContext('', options);
  const errand = createErrand({ home, cdp: `http://127.0.0.1:${port}` });
  const totals = { listed: 0, missing: [], ours: 0, unnamed: 0 };
  try {
    const workspace = await errand.open();
    const [tab] = context.pages();
    const session = await context.newCDPSession(tab);
    for (const page of pages) {
      await workspace.act(`navigate("${origin}/${page.path}")`);
      await sleep(300);
      const ours = (await workspace.observe()).screen.nodes.filter((node) => node.id);
      const listed = await listedControls(session);
      totals.listed += listed.length;
      totals.missing.push(...unmatched(listed, ours).map(({ label }) => `${page.id}: ${label}`));
      totals.ours += ours.length;
      totals.unnamed += ours.filter((node) => !node.name).length;
    }
  } finally {
    await errand.close();
    await context.close();
  }
  return totals;
}
