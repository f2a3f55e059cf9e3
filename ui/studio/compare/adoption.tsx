import { useState } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { Notice } from '../../shared/feedback.tsx';
import { useAction } from '../../shared/use-action.ts';
import { Diff } from '../parts/diff.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { linkTo } from '../place.ts';
import { api } from '../session.ts';
import { type Loading, useLoad } from '../use-load.ts';

type Variant = ReplyOf<'GET /variants/:name'>;

interface Props {
  from: Loading<Variant>;
  /** The version that was measured, and whether it won. */
  measured?: { version: string | undefined; won: boolean };
}

/** What a variant would change, and the button that makes it so. */
export function Adoption({ from, measured }: Props) {
  const { busy, error, attempt } = useAction();
  const [before, setBefore] = useState<string>();
  const adopt = ({ name, revision }: Variant) =>
    api
      .call('POST /variants/:name/adopt', { name, revision })
      .then((adopted) => setBefore(adopted.before))
      .finally(from.reload);
  return (
    <Loaded from={from}>
      {(variant) => {
        const { name, profile, version, isInUse, changes, files } = variant;
        const isEdited = measured?.version !== undefined && measured.version !== version;
        const reach = profile ? `Runs with the profile ${profile}` : 'All runs';
        if (isInUse) {
          return (
            <Notice tone="good">
              {reach} now get the prompts of {name}.{' '}
              {before && (
                <>
                  The text that it replaced is kept as <a href={linkTo('compare', { variant: before })}>{before}</a>.
                </>
              )}
            </Notice>
          );
        }
        return (
          <section class="card stack" aria-label={`What ${name} changes`}>
            <h2>What {name} changes</h2>
            {changes.length === 0 && <p class="muted">Its prompts say the same as the present ones.</p>}
            {changes.map(({ name: prompt, diff }) => (
              <div key={prompt} class="message">
                <p class="caption">{prompt}</p>
                <Diff text={diff} />
              </div>
            ))}
            <Notice tone="warn">
              {isEdited && `${name} has been edited since, so these figures are not about this text.`}
            </Notice>
            <Notice>{error}</Notice>
            <div class="row">
              <button
                type="button"
                class={measured?.won && !isEdited ? 'primary' : undefined}
                disabled={busy}
                onClick={() => attempt(() => adopt(variant))}
              >
                Adopt {name}
                {measured && (!measured.won || isEdited) && ' anyway'}
              </button>
              <small class="grow path">
                {reach} then get it. This writes {files.join(', ')}.
              </small>
            </div>
          </section>
        );
      }}
    </Loaded>
  );
}

const Measured = ({ name, ...measured }: { name: string; version: string | undefined; won: boolean }) => (
  <Adoption from={useLoad('GET /variants/:name', { name })} measured={measured} />
);

interface Verdict {
  names: string[];
  winner: string | null;
  versions: Record<string, string> | undefined;
}

/** Offers the winner or, while there is none, each saved variant that took part. */
export function Adoptions({ names, winner, versions }: Verdict) {
  const { data } = useLoad('GET /variants', {});
  if (!data) return null;
  const offered = names.filter((name) => data.some((one) => one.name === name) && (!winner || name === winner));
  return (
    <>
      {offered.map((name) => (
        <Measured key={name} name={name} version={versions?.[name]} won={name === winner} />
      ))}
      {winner && winner !== 'current' && offered.length === 0 && (
        <p class="muted">
          {winner} is not a saved variant, so it is not adopted here. A model, a profile or a strategy is chosen in{' '}
          <a href={linkTo('run')}>the form of a run</a>.
        </p>
      )}
    </>
  );
}
