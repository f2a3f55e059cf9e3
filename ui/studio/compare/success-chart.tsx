import { percent } from '../../shared/format.ts';

interface Variant {
  name: string;
  success: number | null;
  interval: readonly number[];
}

/** Each variant's success as a bar, with its 95% interval as a whisker. */
export const SuccessChart = ({ variants, winner }: { variants: Variant[]; winner: string | null }) => (
  <div class="card chart">
    {variants.map(({ name, success, interval: [low = 0, high = 1] }) => (
      <div key={name} class={name === winner ? 'good' : 'info'}>
        <b>
          {name} {name === winner && <span class="badge">Winner</span>}
        </b>
        <div class="track">
          {success !== null && (
            <>
              <div class="bar" style={{ width: percent(success) }} />
              <div class="whisker" style={{ left: percent(low), width: percent(high - low) }} />
            </>
          )}
        </div>
        {success === null ? (
          <small>not rated yet</small>
        ) : (
          <span>
            <b>{percent(success)}</b> <small>{`(${percent(low)} to ${percent(high)})`}</small>
          </span>
        )}
      </div>
    ))}
    <small>Success, with its 95% interval.</small>
  </div>
);
