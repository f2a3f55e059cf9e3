import { Choice } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { amend, type Place } from '../place.ts';
import { useLoad } from '../use-load.ts';
import { Cards } from './cards.tsx';
import { Knowledge } from './knowledge.tsx';
import { Memories } from './memories.tsx';
import { Rules } from './rules.tsx';

export function MemoryView({ tab, store }: Place['query']) {
  const about = useLoad('GET /about', {});
  return (
    <div class="page stack">
      <Loaded from={about}>
        {({ defaults, memories }) => {
          const memory = store ?? (defaults.memory === 'none' ? 'default' : defaults.memory);
          return (
            <>
              <div class="row">
                <h1 class="grow">Memory</h1>
                {tab !== 'Knowledge' && tab !== 'Cards' && (
                  <Choice
                    inline
                    label="Store"
                    options={[...new Set([...memories, memory])]}
                    value={memory}
                    onChange={(value) => amend({ store: value })}
                  />
                )}
              </div>
              <Tabs
                key={memory}
                label="Memory"
                chosen={tab}
                onChoose={(title) => amend({ tab: title })}
                tabs={{
                  Rules: () => <Rules memory={memory} />,
                  Memories: () => <Memories memory={memory} />,
                  Knowledge: () => <Knowledge />,
                  Cards: () => <Cards />,
                }}
              />
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
