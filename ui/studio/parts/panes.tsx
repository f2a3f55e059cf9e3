import type { ComponentChild } from 'preact';
import { useState } from 'preact/hooks';

const LEAST = 12;
const KEY_STEP = 2;

/** Three panes side by side, with edges that can be dragged. `edges` are percentages of the width. */
export function Panes({
  edges: usual,
  children,
}: {
  edges: [number, number];
  children: [ComponentChild, ComponentChild, ComponentChild];
}) {
  const [[left, right], setEdges] = useState(usual);
  const edge = (at: number, least: number, most: number, put: (to: number) => [number, number]) => {
    const move = (to: number) => setEdges(put(Math.min(most - LEAST, Math.max(least + LEAST, to))));
    return (
      <hr
        aria-label="Resize the panes"
        aria-orientation="vertical"
        aria-valuenow={Math.round(at)}
        tabIndex={0}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={({ currentTarget, pointerId, clientX }) =>
          currentTarget.hasPointerCapture(pointerId) && move((100 * clientX) / innerWidth)
        }
        onKeyDown={({ key }) => move(at + ({ ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[key] ?? 0))}
      />
    );
  };
  return (
    <div class="panes" style={{ '--columns': `${left}% 1px ${right - left}% 1px minmax(0, 1fr)` }}>
      {children[0]}
      {edge(left, 0, right, (to) => [to, right])}
      {children[1]}
      {edge(right, left, 100, (to) => [left, to])}
      {children[2]}
    </div>
  );
}
