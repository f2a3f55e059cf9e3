import { decodePng, encodePng, resize } from '../../core/raster.ts';
import type { BrowserState } from './browser-state.ts';
import { fault } from './faults.ts';
import { requireAllowed } from './observe.ts';
import type { Tab } from './tab.ts';

/** A PNG of a tab in CSS pixels, as bounds, masks and the pointer are, also on a HiDPI screen or when zoomed. */
export async function capture(state: BrowserState, tab: Tab): Promise<Uint8Array> {
  if (tab.state !== 'open') throw fault(tab.state === 'crashed' ? 'crashed' : 'frozen');
  requireAllowed(state, tab);
  const { data } = await tab.answer(tab.session.send('Page.captureScreenshot', { optimizeForSpeed: true }));
  const png = Buffer.from(data, 'base64');
  const ratio = await (await tab.main()).call('pixelRatio');
  if (ratio === 1) return png;
  const shot = await decodePng(png);
  return encodePng(resize(shot, Math.round(shot.width / ratio), Math.round(shot.height / ratio)));
}
