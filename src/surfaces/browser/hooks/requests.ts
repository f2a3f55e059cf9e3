import { author, signed } from './authors.ts';
import { actionCause, BACKGROUND, type Cause, enter, extend, pendingWork, timesTaken } from './causes.ts';
import { type Author, WORK } from './channel.ts';
import { intercept } from './intercept.ts';

/** The cause of a request's callbacks. Asking for the same address again and again is polling. */
function causeOfRequest(address: unknown): Cause {
  const cause = actionCause();
  const step = String(address instanceof Request ? address.url : address).replace(/\?.*/, '');
  return cause && timesTaken(cause, step) < 2 ? extend(cause, step) : BACKGROUND;
}

const kindOf = (cause: Cause | undefined) => (cause === BACKGROUND ? 'poll' : undefined);

function follow(promise: unknown, cause: Cause): Promise<unknown> {
  if (cause !== BACKGROUND) pendingWork.set(promise, WORK.request);
  const by = author();
  return (promise as Promise<unknown>).finally(() => {
    pendingWork.delete(promise);
    enter(cause, by);
  });
}

function watchFetch(): void {
  intercept(window, 'fetch', (call, args) => {
    const isBeacon = (args[1] as RequestInit | undefined)?.keepalive;
    const cause = isBeacon ? BACKGROUND : causeOfRequest(args[0]);
    return follow(
      signed(() => call(...args), isBeacon ? 'beacon' : kindOf(cause)),
      cause,
    );
  });
  intercept(Navigator.prototype, 'sendBeacon', (call, args) => signed(() => call(...args)));
  for (const name of ['json', 'text', 'blob', 'arrayBuffer', 'formData']) {
    intercept<Response>(Response.prototype, name, (call, args) => follow(call(...args), actionCause() ?? BACKGROUND));
  }
  const backgroundReaders = new WeakSet<object>();
  intercept<object>(ReadableStreamDefaultReader.prototype, 'read', (call, args, reader) => {
    const cause = backgroundReaders.has(reader) ? undefined : actionCause();
    if (!cause) backgroundReaders.add(reader);
    return follow(call(...args), cause ?? BACKGROUND);
  });
}

function watchXhr(): void {
  const causes = new WeakMap<object, Cause>();
  const authors = new WeakMap<object, Author>();
  intercept<XMLHttpRequest>(XMLHttpRequest.prototype, 'open', (call, args, request) => {
    if (!causes.has(request)) {
      for (const type of ['readystatechange', 'load', 'error']) {
        request.addEventListener(
          type,
          () => enter(causes.get(request) ?? BACKGROUND, authors.get(request) ?? author()),
          true,
        );
      }
      request.addEventListener('loadend', () => request.readyState !== request.OPENED && pendingWork.delete(request));
    }
    causes.set(request, causeOfRequest(args[1]));
    return call(...args);
  });
  intercept<XMLHttpRequest>(XMLHttpRequest.prototype, 'send', (call, args, request) => {
    authors.set(request, author());
    const result = signed(() => call(...args), kindOf(causes.get(request)));
    if (causes.get(request) !== BACKGROUND && request.readyState !== request.DONE) {
      pendingWork.set(request, WORK.request);
    }
    return result;
  });
}

/** What a socket or an event source sets off is never an action's doing. */
function watchPushes(): void {
  for (const name of ['WebSocket', 'EventSource'] as const) {
    const watched = new Proxy(window[name], {
      construct(target, args, newTarget) {
        const source: EventTarget = Reflect.construct(target, args, newTarget);
        source.addEventListener('message', () => enter(BACKGROUND, 'page'));
        return source;
      },
    });
    Object.assign(window, { [name]: watched });
  }
}

export function watchRequests(): void {
  watchFetch();
  watchXhr();
  watchPushes();
}
