import type { RunResult } from '../../../src/core/events.ts';
import { counted } from '../../shared/format.ts';
import { answerOf } from '../../shared/plain-words.ts';

const TONES = { done: 'good', failed: 'bad', needs_user: 'warn', stopped: 'plain' } as const;

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

function valueInWords(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value) && !value.some(isObject)) return value.join(', ');
  return isObject(value) ? JSON.stringify(value, null, 2) : String(value ?? '–');
}

export const textToCopy = (result: RunResult): string =>
  result.data === undefined ? answerOf(result) : JSON.stringify(result.data, null, 2);

export function Answer({ result }: { result: RunResult }) {
  const { status, data, missing, collected, downloads = [] } = result;
  return (
    <section class={`notice answer ${TONES[status]}`} aria-label="Answer" tabIndex={0}>
      {isObject(data) && !Array.isArray(data) ? (
        <dl>
          {Object.entries(data).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{valueInWords(value)}</dd>
            </div>
          ))}
        </dl>
      ) : (
        <p>{textToCopy(result)}</p>
      )}
      {missing && <small>Not found: {missing.join(', ')}</small>}
      {collected && (
        <small>
          Collected {counted(collected.count, 'row')}
          {collected.file && ` into ${collected.file}`}
        </small>
      )}
      {downloads.length > 0 && <small>Downloaded {counted(downloads.length, 'file')}</small>}
    </section>
  );
}
