import type { Protocol } from 'devtools-protocol';
import type { ConsoleEntry } from '../../core/debugger.ts';

const MAX_LENGTH = 20_000;
const STACK_LINES = 4;

const LEVELS: Record<string, ConsoleEntry['level']> = {
  error: 'error',
  assert: 'error',
  warning: 'warning',
  debug: 'debug',
  verbose: 'debug',
};

/** The browser shortens a preview's long strings in the middle, and half a secret could no longer be recognised. */
const previewOf = ({ type, value = '' }: Protocol.Runtime.PropertyPreview): string =>
  type !== 'string' ? value : value.includes('…') ? '…' : JSON.stringify(value);

function printValue({ value, unserializableValue, description, preview, type }: Protocol.Runtime.RemoteObject): string {
  if (value !== undefined) return String(value);
  if (!preview || (preview.subtype && preview.subtype !== 'array')) return unserializableValue ?? description ?? type;
  const isList = preview.subtype === 'array';
  const items = preview.properties.map((one) => (isList ? '' : `${one.name}: `) + previewOf(one));
  const inner = [...items, ...(preview.overflow ? ['…'] : [])].join(', ');
  return isList ? `[${inner}]` : `{${inner}}`;
}

/** Fills in a format string as the console does. A `%c` takes a style, which is no text. */
function format(args: Protocol.Runtime.RemoteObject[]): string {
  const [first = '', ...rest] = args.map(printValue);
  const filled = first.replace(/%[sdifoOc]/g, (mark) => {
    const value = rest.shift() ?? mark;
    return mark === '%c' ? '' : value;
  });
  return [filled, ...rest].join(' ');
}

const entry = (level: ConsoleEntry['level'], text: string, url?: string, line?: number): ConsoleEntry => ({
  level,
  text: text.slice(0, MAX_LENGTH),
  ...(url && !url.startsWith('data:') && { source: line === undefined ? url : `${url}:${line + 1}` }),
});

export function fromConsoleCall({ type, args, stackTrace }: Protocol.Runtime.ConsoleAPICalledEvent): ConsoleEntry {
  const frame = stackTrace?.callFrames.find(({ url }) => url);
  return entry(LEVELS[type] ?? 'info', format(args), frame?.url, frame?.lineNumber);
}

export function fromException({ exception, text, url, lineNumber }: Protocol.Runtime.ExceptionDetails): ConsoleEntry {
  // Frames with no address are those of Errand's own hooks.
  const lines = (exception ? printValue(exception) : '').split('\n').filter((line) => !line.includes('<anonymous>:'));
  return entry('exception', `${text} ${lines.slice(0, STACK_LINES).join('\n')}`.trim(), url, lineNumber);
}

/** What the browser itself says, as of a request that CORS or a content security policy has stopped. */
export const fromBrowser = ({ level, text, url, lineNumber }: Protocol.Log.LogEntry): ConsoleEntry =>
  entry(LEVELS[level] ?? 'info', text, url, lineNumber);
