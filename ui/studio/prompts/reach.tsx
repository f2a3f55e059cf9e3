import { Notice } from '../../shared/feedback.tsx';
import { Choice } from '../parts/field.tsx';
import { layerName } from '../parts/layer-name.ts';
import { amend } from '../place.ts';
import type { Draft } from './use-draft.ts';

const inWords = (target: string): string =>
  target === 'all' ? 'every profile' : `only the ${target.replace(':', ' ')}`;

/** Which runs a saved edit reaches. */
export function Reach({ draft }: { draft: Draft }) {
  const { into, targets } = draft.file;
  if (targets.length < 2) return null;
  const move = (target: string) => {
    draft.carry();
    amend({ into: target });
  };
  return (
    <Choice
      inline
      label="Applies to"
      options={targets.map((one) => [one, inWords(one)])}
      value={into}
      onChange={move}
    />
  );
}

/** `profile` is the one that the user chose to look at. */
export function ReachNotices({ draft: { file }, profile }: { draft: Draft; profile: string | undefined }) {
  const above = file.above.at(-1);
  return (
    <>
      <Notice tone="warn">{file.locked}</Notice>
      {profile && profile !== 'default' && file.into === 'all' && (
        <Notice tone="warn">This file applies to every profile, and not only to {profile}.</Notice>
      )}
      {above && (
        <Notice tone="plain">
          The version in {layerName(above.layer)} comes first here. This one counts only where that builds on it.
        </Notice>
      )}
    </>
  );
}
