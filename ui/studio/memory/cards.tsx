import { Field, textOf } from '../parts/field.tsx';
import { layerName } from '../parts/layer-name.ts';
import { Loaded } from '../parts/loaded.tsx';
import { Table } from '../parts/table.tsx';
import { goTo, linkTo } from '../place.ts';
import { useLoad } from '../use-load.ts';

/** Cards are prompt files, so they are edited where prompts are. */
export function Cards() {
  const tree = useLoad('GET /prompts', {});
  const write = (event: Event) => {
    event.preventDefault();
    const match = textOf(event, 'name');
    goTo('prompts', { name: `cards/${match}`, match });
  };
  return (
    <div class="stack">
      <form class="card row end" onSubmit={write}>
        <Field
          label="A new card: the site, app or program on which the agent gets your advice"
          name="name"
          required
          placeholder="shop.example.com"
        />
        <button type="submit" class="primary">
          Write it
        </button>
      </form>
      <Loaded from={tree}>
        {({ prompts, layers }) => (
          <Table
            label="Cards"
            rows={prompts.filter(({ name }) => name.startsWith('cards/'))}
            columns={[
              [
                'Card',
                ({ name, match }) => (
                  <a class="whole-row" href={linkTo('prompts', { name })}>
                    <b>{name.slice('cards/'.length)}</b>
                    <small>{match?.join(', ')}</small>
                  </a>
                ),
                'main',
              ],
              [
                'Layer',
                ({ own, layers: [winner = 0] }) => (
                  <span class={own ? 'badge info' : 'badge plain'}>{layerName(layers[winner]?.name ?? '')}</span>
                ),
              ],
            ]}
          />
        )}
      </Loaded>
    </div>
  );
}
