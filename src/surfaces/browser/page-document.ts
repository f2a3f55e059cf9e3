import type { Protocol } from 'devtools-protocol';
import { ProtocolError, type Session } from './cdp/connection.ts';
import type { Driver } from './page/driver.ts';

type Method = Exclude<keyof Driver, 'handles' | 'unseal'>;

const ANSWER_MS = 10_000;
/** A frame that hangs, such as an advert's, must not hold up its page for long. */
const FRAME_ANSWER_MS = 4000;

const printArguments = (args: unknown[]): string => args.map((arg) => JSON.stringify(arg) ?? 'undefined').join(',');

/** In JSON, only half of a surrogate pair is written as an escape. A page that cuts an emoji in two leaves one. */
const withoutHalves = (json: string): string =>
  json.includes('\\ud') ? json.replace(/(\\\\)|\\ud[89a-f][\da-f]{2}/g, (_, kept) => kept ?? '\ufffd') : json;

/** What a document needs of its tab. */
interface DocumentHost {
  readonly id: string;
  readonly session: Session;
  readonly documents: ReadonlyMap<string, PageDocument>;
  readonly origins: ReadonlyMap<string, string>;
  answer<T>(reply: Promise<T>, ms: number, session?: Session): Promise<T>;
}

/** One document of a tab, reached through our driver in its isolated world. */
export class PageDocument {
  readonly tab: DocumentHost;
  readonly frameId: string;
  readonly session: Session;
  readonly contextId: number;
  /** The id of each control that has been on a screen, by its key in the page. */
  readonly ids = new Map<number, number>();
  /** The frame element that shows this document, as last seen. */
  parent: { document: PageDocument; key: number } | undefined;
  readonly #frameIds = new Map<number, string>();

  constructor(tab: DocumentHost, frameId: string, session: Session, contextId: number) {
    this.tab = tab;
    this.frameId = frameId;
    this.session = session;
    this.contextId = contextId;
  }

  get isCurrent(): boolean {
    return this.tab.documents.get(this.frameId) === this;
  }

  call<Name extends Method>(
    method: Name,
    ...args: Parameters<Driver[Name]>
  ): Promise<Awaited<ReturnType<Driver[Name]>>> {
    return this.callWithin(0, method, ...args);
  }

  /** For a call that is meant to take up to `ms`. */
  async callWithin<Name extends Method>(
    ms: number,
    method: Name,
    ...args: Parameters<Driver[Name]>
  ): Promise<Awaited<ReturnType<Driver[Name]>>> {
    // One string crosses the protocol much faster than the same data as objects.
    const { value } = await this.#evaluate(
      `(async()=>JSON.stringify(await errand.${method}(${printArguments(args)})))()`,
      ms,
    );
    return value === undefined ? value : JSON.parse(withoutHalves(value));
  }

  /** The protocol's handle on an element. */
  async handle(name: keyof Driver['handles'], argument: number): Promise<string | undefined> {
    return (await this.#evaluate(`errand.handles.${name}(${argument})`, 0)).objectId;
  }

  /** The document inside the frame element with this key. */
  async frame(key: number): Promise<PageDocument | undefined> {
    const frameId = this.#frameIds.get(key) ?? (await this.#describe(await this.handle('element', key)))?.frameId;
    if (!frameId) return undefined;
    const document = this.tab.documents.get(frameId);
    if (!document) return undefined;
    this.#frameIds.set(key, frameId);
    document.parent = { document: this, key };
    return document;
  }

  /** Hands the driver the closed shadow root of a suspect from its latest look. Returns whether there was one. */
  async unseal(index: number): Promise<boolean> {
    const host = await this.#describe(await this.handle('sealed', index));
    const root = host?.shadowRoots?.find(({ shadowRootType }) => shadowRootType === 'closed');
    if (!root) return false;
    const { backendNodeId } = root;
    const { tab, session, contextId: executionContextId } = this;
    const { object } = await tab.answer(
      session.send('DOM.resolveNode', { backendNodeId, executionContextId }),
      ANSWER_MS,
    );
    const call = { objectId: object.objectId, functionDeclaration: 'function(){errand.unseal(this)}' };
    await tab.answer(session.send('Runtime.callFunctionOn', call), ANSWER_MS);
    return true;
  }

  async #describe(objectId: string | undefined): Promise<Protocol.DOM.Node | undefined> {
    if (!objectId) return undefined;
    return (await this.tab.answer(this.session.send('DOM.describeNode', { objectId, depth: 0 }), ANSWER_MS)).node;
  }

  async #evaluate(expression: string, extraMs: number): Promise<Protocol.Runtime.RemoteObject> {
    if (!this.isCurrent) throw new ProtocolError('The document has gone.');
    const { session, contextId, tab } = this;
    const reply = session.send('Runtime.evaluate', { expression, contextId, awaitPromise: true });
    const ms = extraMs + (session === tab.session ? ANSWER_MS : FRAME_ANSWER_MS);
    const { result, exceptionDetails } = await tab.answer(reply, ms, session);
    if (exceptionDetails) throw new ProtocolError(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result;
  }
}
