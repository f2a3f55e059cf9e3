const RING = { outlineStyle: 'solid', outlineWidth: '3px', outlineOffset: '-1px' };

/** Rings a control for a moment. An animation leaves the document as it is, and ends even if we are cut off. */
export function mark(element: Element): void {
  const lit = { ...RING, outlineColor: '#f5590b' };
  element.animate([lit, { ...lit, offset: 0.7 }, { ...RING, outlineColor: '#f5590b00' }], {
    id: 'errand-mark',
    duration: 1400,
  });
}
