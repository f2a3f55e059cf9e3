import { useEffect, useRef, useState } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { Choice, Search } from '../parts/field.tsx';
import { layerName } from '../parts/layer-name.ts';
import { Loaded } from '../parts/loaded.tsx';
import { amend, linkTo, type Place } from '../place.ts';
import { type Loading, useLoad } from '../use-load.ts';

type Tree = ReplyOf<'GET /prompts'>;

interface Props {
  query: Place['query'];
  chosen: string;
}

/** Where one prompt is saved says nothing of the next. */
const linkToPrompt = (query: Place['query'], name: string): string =>
  linkTo('prompts', { ...query, name, into: undefined, match: undefined });

const folderOf = (name: string): string => /^.*?\//.exec(name)?.[0] ?? '';

function Layer({ tree, index, filter, query, chosen }: Props & { tree: Tree; index: number; filter: string }) {
  const prompts = tree.prompts.filter(
    ({ name, layers }) => layers.includes(index) && name.toLowerCase().includes(filter),
  );
  const inFolder = (folder: string) => prompts.filter(({ name }) => folderOf(name) === folder);
  const links = (folder: string) =>
    inFolder(folder).map(({ name, layers: [winner] }) => (
      <a
        key={name}
        href={linkToPrompt(query, name)}
        aria-current={name === chosen && winner === index ? 'true' : undefined}
      >
        {name.slice(folder.length)}
        {winner !== index && <small> overridden</small>}
      </a>
    ));
  const folders = [...new Set(prompts.map(({ name }) => folderOf(name)))].filter(Boolean);
  return (
    <div class="layer">
      <h2 class="caption" title={tree.layers[index]?.folder}>
        {layerName(tree.layers[index]?.name ?? '')} <span>{prompts.length || 'none'}</span>
      </h2>
      {links('')}
      {folders.map((folder) => (
        <details key={folder} open={filter !== '' || folder === folderOf(chosen)}>
          <summary>
            {folder} <small>{inFolder(folder).length}</small>
          </summary>
          {links(folder)}
        </details>
      ))}
    </div>
  );
}

/** The layers, first match first, each with its files. */
export function LayerTree({ tree, query, chosen }: Props & { tree: Loading<Tree> }) {
  const [typed, setTyped] = useState('');
  const { data: about } = useLoad('GET /about', {});
  const { data: saved = [] } = useLoad('GET /variants', {}, { version: query.variant });
  const variants = [...new Set([...saved.map(({ name }) => name), ...(query.variant ? [query.variant] : [])])];
  const list = useRef<HTMLElement>(null);
  const filter = typed.trim();
  const isNew =
    filter !== '' && !tree.data?.prompts.some(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  useEffect(() => {
    const link = list.current?.querySelector<HTMLElement>('[aria-current]');
    if (link && list.current) list.current.scrollTop = link.offsetTop - list.current.clientHeight / 2;
  }, [tree.data === undefined]);
  return (
    <div class="pane">
      <div class="toolbar">
        <Search label="Find or name a prompt" value={typed} onInput={setTyped} />
        <Choice
          inline
          label="Profile"
          options={[['', query.run ? 'the run’s' : 'automatic'], ...(about?.profiles ?? [])]}
          value={query.profile ?? ''}
          onChange={(profile) => amend({ profile, into: undefined })}
        />
        {variants.length > 0 && (
          <Choice
            inline
            label="Variant"
            options={[['', 'none'], ...variants]}
            value={query.variant ?? ''}
            onChange={(variant) => amend({ variant, into: undefined })}
          />
        )}
      </div>
      <nav class="tree" aria-label="Prompt layers" ref={list}>
        <Loaded from={tree}>
          {(data) => (
            <>
              {isNew && <a href={linkToPrompt(query, filter)}>Write a new prompt “{filter}”</a>}
              {data.layers.map(({ folder }, index) => (
                <Layer
                  key={folder}
                  tree={data}
                  index={index}
                  filter={filter.toLowerCase()}
                  query={query}
                  chosen={chosen}
                />
              ))}
            </>
          )}
        </Loaded>
      </nav>
    </div>
  );
}
