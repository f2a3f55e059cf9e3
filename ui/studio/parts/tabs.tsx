import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';

interface Props {
  label: string;
  /** Each tab's content by its title. Only the chosen one is drawn. */
  tabs: Record<string, () => ComponentChildren>;
  chosen: string | undefined;
  onChoose(title: string): void;
}

export function Tabs({ label, tabs, chosen, onChoose }: Props) {
  const id = useId();
  const titles = Object.keys(tabs);
  const index = Math.max(0, titles.indexOf(chosen ?? ''));
  const onKeyDown = ({ key, currentTarget }: KeyboardEvent) => {
    const wanted = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[key];
    if (wanted === undefined) return;
    const next = (wanted + titles.length) % titles.length;
    onChoose(titles[next] ?? '');
    ((currentTarget as Element).children[next] as HTMLElement).focus();
  };
  return (
    <div class="tabs">
      <div role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {titles.map((title, place) => (
          <button
            key={title}
            type="button"
            role="tab"
            id={`${id}-${place}`}
            aria-selected={place === index}
            tabIndex={place === index ? 0 : -1}
            onClick={() => onChoose(title)}
          >
            {title}
          </button>
        ))}
      </div>
      <div key={index} role="tabpanel" aria-labelledby={`${id}-${index}`} tabIndex={0}>
        {Object.values(tabs)[index]?.()}
      </div>
    </div>
  );
}
