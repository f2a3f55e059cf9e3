import type { ComponentChildren } from 'preact';
import { Icon } from '../../shared/icon.tsx';
import { Choice, Field } from '../parts/field.tsx';
import { useLoad } from '../use-load.ts';

const MAX_VARIANTS = 20;
const STRATEGIES = ['direct', 'planned', 'code', 'auto'];
const OTHER = '?';

/** What was chosen from the list, or else typed. */
export interface Chosen {
  choice: string;
  typed?: string;
}

export const namesOf = (chosen: Chosen[]): string[] =>
  chosen.flatMap(({ choice, typed = '' }) => (choice === OTHER ? typed.trim() : choice) || []);

interface Props {
  chosen: Chosen[];
  onChange(chosen: Chosen[]): void;
  /** More fields for one variant. */
  beside?(letter: string): ComponentChildren;
}

export function VariantFields({ chosen, onChange, beside }: Props) {
  const { data: about } = useLoad('GET /about', {});
  const { data: saved = [] } = useLoad('GET /variants', {});
  const ofKind = (kind: string, names: string[] = []) => names.map((name) => [name, `${kind} ${name}`] as const);
  const options = [
    ['', 'none'] as const,
    ['current', 'current: things as they are'] as const,
    ...ofKind(
      'variant',
      saved.map(({ name }) => name),
    ),
    ...ofKind('profile', about?.profiles),
    ...ofKind('model', about?.models),
    ...ofKind('strategy', STRATEGIES),
    [OTHER, 'another model, a folder or a setting…'] as const,
  ];
  const put = (index: number, change: Partial<Chosen>) =>
    onChange(chosen.map((one, place) => (place === index ? { ...one, ...change } : one)));
  return (
    <div class="fields variants">
      {chosen.map(({ choice, typed = '' }, index) => {
        const letter = String.fromCharCode(65 + index);
        return (
          <div key={index} class="stack">
            <Choice
              label={`Variant ${letter}`}
              options={options.some(([value]) => value === choice) ? options : [...options, choice]}
              value={choice}
              onChange={(value) => put(index, { choice: value })}
            />
            {choice === OTHER && (
              <Field
                label={`Model, folder or setting for ${letter}`}
                required
                placeholder="ollama:qwen3, or temperature=0"
                value={typed}
                onInput={({ currentTarget }: { currentTarget: HTMLInputElement }) =>
                  put(index, { typed: currentTarget.value })
                }
              />
            )}
            {choice && beside?.(letter)}
          </div>
        );
      })}
      <button
        type="button"
        class="quiet"
        disabled={chosen.length >= MAX_VARIANTS}
        onClick={() => onChange([...chosen, { choice: '' }])}
      >
        <Icon name="plus" /> Another variant
      </button>
    </div>
  );
}
