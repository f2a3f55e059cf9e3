import { useState } from 'preact/hooks';
import { Icon } from '../../shared/icon.tsx';
import { AskName } from '../parts/ask-name.tsx';
import { Choice } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { amend, linkTo, type Place, useWhileHere } from '../place.ts';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';
import { Cards } from './cards.tsx';
import { Knowledge } from './knowledge.tsx';
import { Memories } from './memories.tsx';
import { Rules } from './rules.tsx';

const KINDS = {
  memories: {
    label: 'Store',
    key: 'store',
    setting: 'memory',
    about: 'A store has its own rules and memories. A run uses one.',
  },
  sets: {
    label: 'Set',
    key: 'set',
    setting: 'knowledge',
    about: 'A run searches the set “default”, and the other sets that you choose for it.',
  },
};

/** Chooses a memory store or a knowledge set, or makes one. */
function Chooser({ kind, value }: { kind: keyof typeof KINDS; value: string }) {
  const { label, key, setting, about } = KINDS[kind];
  const [naming, setNaming] = useState(false);
  const stores = useLoad('GET /stores', {});
  const choose = useWhileHere((name: string) => amend({ [key]: name }));
  const make = async (name: string) => {
    await api.call('POST /stores', { kind, name });
    stores.reload();
    choose(name);
  };
  return (
    <>
      <div class="row">
        <Choice
          inline
          label={label}
          options={[...new Set([...(stores.data?.[kind] ?? []), value])]}
          value={value}
          onChange={choose}
        />
        <button type="button" aria-expanded={naming} onClick={() => setNaming(!naming)}>
          <Icon name="plus" /> New {label.toLowerCase()}
        </button>
        <a href={linkTo('run', { [setting]: value })}>Use it in a run</a>
        <small>{about}</small>
      </div>
      {naming && (
        <AskName
          label={`Name of the new ${label.toLowerCase()}`}
          placeholder="work"
          action="Create"
          onName={make}
          onClose={() => setNaming(false)}
        />
      )}
    </>
  );
}

export function MemoryView({ tab, store, set = 'default' }: Place['query']) {
  const about = useLoad('GET /about', {});
  return (
    <div class="page stack">
      <h1>Memory</h1>
      <Loaded from={about}>
        {({ defaults }) => {
          const memory = store ?? (defaults.memory === 'none' ? 'default' : defaults.memory);
          // Each view is keyed by its store, so that a late reply cannot land in another.
          const inStore = (View: typeof Rules) => () => (
            <div class="stack">
              <Chooser kind="memories" value={memory} />
              <View key={memory} memory={memory} />
            </div>
          );
          return (
            <Tabs
              label="Memory"
              chosen={tab}
              onChoose={(title) => amend({ tab: title })}
              tabs={{
                Rules: inStore(Rules),
                Memories: inStore(Memories),
                Knowledge: () => (
                  <div class="stack">
                    <Chooser kind="sets" value={set} />
                    <Knowledge key={set} set={set} />
                  </div>
                ),
                Cards: () => <Cards />,
              }}
            />
          );
        }}
      </Loaded>
    </div>
  );
}
