import type { Accessible } from '../accessible.ts';

const SCROLL_BAR = 48;

interface ScrollBar {
  at: number;
  most: number;
}

/** The scroll bars among a document's siblings. A window with frozen or split panes has more than two. */
export async function scrollBarsBeside(
  siblings: Accessible[],
): Promise<{ vertical?: ScrollBar | undefined; horizontal?: ScrollBar | undefined; isSplit: boolean }> {
  const read = siblings.map(async (bar) => {
    if ((await bar.call('Accessible', 'GetRole')) !== SCROLL_BAR) return [];
    const value = async (name: string) => (await bar.property<number>('Value', name)) ?? 0;
    const [is, at, most] = await Promise.all([bar.states(), value('CurrentValue'), value('MaximumValue')]);
    return [{ at, most, isVertical: is('vertical') }];
  });
  const bars = (await Promise.all(read)).flat().sort((a, b) => b.most - a.most);
  return {
    vertical: bars.find(({ isVertical }) => isVertical),
    horizontal: bars.find(({ isVertical }) => !isVertical),
    isSplit: bars.length > 2,
  };
}
