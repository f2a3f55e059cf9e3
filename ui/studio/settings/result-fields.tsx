import { useRef } from 'preact/hooks';
import { Icon } from '../../shared/icon.tsx';
import { Choice, Field } from '../parts/field.tsx';
import { FIELD_TYPES, type ResultField, type ResultShape, shapeOf } from './result-shape.ts';
import type { Settings } from './use-settings.ts';

const KINDS = [
  ['words', 'An answer in words'],
  ['rows', 'Rows for a table'],
  ['fields', 'An answer with named fields'],
] as const;

const BLANK: ResultField = { name: '', type: 'text' };

/** Asks for rows or a structured answer, with no schema to write. */
export function ResultFields({ settings: { chosen, inForce, set } }: { settings: Settings }) {
  const shape = chosen.result ?? shapeOf(inForce);
  const { kind, fields, written } = shape;
  const box = useRef<HTMLDivElement>(null);
  const noun = kind === 'rows' ? 'Column' : 'Field';
  const types = Object.keys(FIELD_TYPES).filter((type) => kind === 'fields' || type !== 'list of texts');
  const put = (next: ResultField[], focus?: string) => {
    set('result', { kind, fields: next });
    if (focus) setTimeout(() => [...(box.current?.querySelectorAll<HTMLElement>(focus) ?? [])].at(-1)?.focus());
  };
  const choose = (next: string) =>
    set('result', { kind: next as ResultShape['kind'], fields: next === 'fields' ? [BLANK] : [] });
  const line = (field: ResultField, at: number) => (
    <div key={at} class="row end">
      <Field
        label={`${noun} ${at + 1}`}
        value={field.name}
        onInput={({ currentTarget }) => put(fields.with(at, { ...field, name: currentTarget.value }))}
      />
      <Choice
        label={`Kind of ${noun.toLowerCase()} ${at + 1}`}
        options={types}
        value={field.type}
        onChange={(type) => put(fields.with(at, { ...field, type: type as ResultField['type'] }))}
      />
      <button
        type="button"
        class="quiet"
        aria-label={`Remove ${noun.toLowerCase()} ${at + 1}`}
        onClick={() => put(fields.toSpliced(at, 1), 'button')}
      >
        <Icon name="cross" />
      </button>
    </div>
  );
  return (
    <div class="stack tight" ref={box}>
      <Choice label="Result" options={KINDS} value={kind} onChange={choose} />
      {written && <small>Its shape comes from a file: {fields.map(({ name }) => name).join(', ')}</small>}
      {kind !== 'fields' && inForce.schema && <small>The server also holds every answer to fields of its own.</small>}
      {kind !== 'words' && !written && (
        <>
          {fields.map(line)}
          <div class="row">
            <button type="button" onClick={() => put([...fields, BLANK], 'input')}>
              <Icon name="plus" /> Add a {noun.toLowerCase()}
            </button>
            {kind === 'rows' && fields.length === 0 && !inForce.rowSchema && (
              <small>With none named, the rows keep the page’s columns.</small>
            )}
          </div>
        </>
      )}
    </div>
  );
}
