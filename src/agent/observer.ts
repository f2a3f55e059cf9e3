import type { ControlReference } from '../core/call.ts';
import { ActionError, ErrandError } from '../core/errors.ts';
import { findControls } from '../core/find-control.ts';
import { centreOf } from '../core/geometry.ts';
import { escapeTags, type Message, mapText, message } from '../core/message.ts';
import { type Control, isOcr, OCR_ROLE, type Point, type Screen } from '../core/screen.ts';
import type { Evidence, Surface, Table } from '../core/surface.ts';
import type { Survey, WholePage } from '../core/survey.ts';
import { abortable } from '../util/abortable.ts';
import type { DrawnText, Ocr } from './drawn-text.ts';
import { type Located, needsWholePage } from './locate-control.ts';
import { maskedScreenshot } from './masked-screenshot.ts';
import type { Redaction } from './redaction.ts';
import type { Camera, Illustration, Reader, Vision } from './vision.ts';

/** What can be known of a surface without touching it. */
export interface SurfaceTraits extends Pick<Surface, 'name' | 'seesRequests' | 'missesSendsOf'> {
  has(ability: 'table' | 'saveState' | 'watchSends'): boolean;
}

export function unlessActionError(error: unknown): undefined {
  if (error instanceof ActionError) return undefined;
  throw error;
}

/** The half of the `Operator` that reads a surface. What it reads is redacted here. */
export class Observer implements Camera {
  readonly traits: SurfaceTraits;
  blindness: Message | undefined;
  /** What there is to say of the words in the last screen's pixels. */
  ocrNote: Message | undefined;
  protected latest: Screen | undefined;
  protected readonly surface: Surface;
  protected readonly vision: Vision | undefined;
  private readonly redaction: Redaction;
  private readonly ocr: Ocr | undefined;
  /** The last screen that was drawn, as its surface gave it. */
  private drawnScreen: Screen | undefined;

  constructor(surface: Surface, redaction: Redaction, vision: Vision | undefined, ocr: Ocr | undefined) {
    this.ocr = ocr;
    this.surface = surface;
    this.redaction = redaction;
    this.vision = vision;
    this.traits = {
      name: surface.name,
      get seesRequests() {
        return surface.seesRequests;
      },
      missesSendsOf: (control) => surface.missesSendsOf?.(control) ?? false,
      has: (ability) => surface[ability] !== undefined,
    };
  }

  readonly redact = <Value>(value: Value): Value => this.redaction.redact(value);

  /** Makes text from outside fit for a prompt: without secrets, and unable to close a section. */
  admit<Value>(value: Value): Value {
    return mapText(this.redact(value), escapeTags);
  }

  async look(signal: AbortSignal): Promise<Screen> {
    try {
      const seen = await abortable(this.surface.observe(signal), signal);
      this.latest = this.redaction.redactScreen(await this.addDrawnText(seen, Boolean(seen.drawn), signal));
      this.blindness = undefined;
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      this.blindness = this.admit(error.advice);
      const { kind = 'Page' } = this.surface;
      const { title = '', location = '' } = this.latest?.kind === kind ? this.latest : {};
      // With no tree, nothing tells where a secret shows.
      this.latest = await this.addDrawnText({ kind, title, location, nodes: [] }, !this.isHiding, signal);
    }
    const screen = this.latest;
    const pixels = this.vision && (await abortable(this.vision.pixels(screen, this), signal));
    if (pixels) screen.pixels = pixels;
    return screen;
  }

  private async addDrawnText(screen: Screen, isWanted: boolean, signal: AbortSignal): Promise<Screen> {
    this.drawnScreen = isWanted ? screen : undefined;
    const { controls = [], note } = (await this.readPixels(signal)) ?? {};
    this.ocrNote = note;
    return controls.length > 0 ? { ...screen, nodes: [...screen.nodes, ...controls] } : screen;
  }

  private async readPixels(signal: AbortSignal): Promise<DrawnText | undefined> {
    const { ocr, drawnScreen } = this;
    if (!ocr || !drawnScreen) return undefined;
    const png = await abortable(this.surface.screenshot(), signal).catch(unlessActionError);
    return png && abortable(ocr.read(png, drawnScreen, signal), signal);
  }

  /** Where words that were read from pixels stand now. They are read again, as nothing else tells that they moved. */
  protected async placesOf(words: [string, Control][], signal: AbortSignal): Promise<Record<string, Point>> {
    const now = words.length > 0 ? await this.readPixels(signal) : undefined;
    return Object.fromEntries(
      words.map(([argument, { id, name }]) => {
        const bounds = now?.controls.find((control) => control.id === id)?.bounds;
        if (!bounds) throw new ActionError(message('errors/vision/words-gone', { name }));
        return [argument, centreOf(bounds)];
      }),
    );
  }

  /** The screen as last seen: after a call, that is the screen it left. */
  async current(signal: AbortSignal): Promise<Screen> {
    return this.latest ?? this.look(signal);
  }

  /** Something else has used the surface, so the last screen no longer holds. */
  forget(): void {
    this.latest = undefined;
  }

  /** A fresh look for a check that needs the true addresses and values. Nothing of it may be shown or stored. */
  lookUnredacted(signal: AbortSignal): Promise<Screen> {
    return this.surface.observe(signal);
  }

  /** A PNG of what is in view, with secrets blacked out. */
  screenshot(): Promise<Uint8Array> {
    const { masks } = this.redaction;
    return masks ? maskedScreenshot(this.surface, masks, this.ocr) : this.surface.screenshot();
  }

  /** The picture that goes with a screen, if this reader is to have one. */
  async illustrate(screen: Screen, reader: Reader, signal: AbortSignal): Promise<Illustration> {
    if (!this.vision) return { says: [] };
    const { image, says } = await abortable(this.vision.illustrate(screen, this, reader), signal);
    return { image, says: this.admit(says) };
  }

  /** The whole page with its links and forms; undefined where the surface has no pages, or cannot read this one. */
  async survey(signal: AbortSignal): Promise<Survey | undefined> {
    const page = await this.surface.survey?.(signal).catch(unlessActionError);
    return page && this.redact(Object.assign(page, this.redaction.redactScreen(page)));
  }

  /** Undefined where the surface has no pages. Throws an `ActionError` if it cannot read this one. */
  async wholePage(signal: AbortSignal): Promise<WholePage | undefined> {
    const page = await this.surface.wholePage?.(signal);
    const drawn = page && this.drawnScreen?.location === page.location ? await this.readPixels(signal) : undefined;
    page?.nodes.push(...(drawn?.controls ?? []));
    return page && this.redact(Object.assign(page, this.redaction.redactScreen(page)));
  }

  /** As `wholePage`, for all its tables and lists. */
  async tables(signal: AbortSignal): Promise<Table[] | undefined> {
    return this.redact(await this.surface.tables?.(signal));
  }

  /**
   * The controls that a reference means, by `match`: on the screen or, where that does not settle it, on the whole
   * page. One out of view has an id that calls accept.
   */
  async locate(reference: ControlReference, signal: AbortSignal, match = findControls): Promise<Located> {
    const screen = await this.current(signal);
    const inView = { found: match(screen, reference), on: screen };
    const { surface } = this;
    if (reference.role === OCR_ROLE) return inView;
    if (!surface.seek || this.blindness || !needsWholePage(screen, reference, inView.found)) return inView;
    const seek = surface.seek.bind(surface);
    const search = async (text?: string): Promise<Located> => {
      const page = await abortable(seek({ css: reference.css, text }, signal), signal);
      const on = { ...this.redaction.redactScreen(page), front: screen.front };
      on.nodes = [...on.nodes, ...screen.nodes.filter(isOcr)];
      return { found: match(on, reference), on, isWholePage: true };
    };
    const located = await search();
    const hint = typeof reference.near === 'string' ? reference.near : reference.name;
    if (located.found.length > 0 || !located.on.virtual || !hint) return located;
    this.forget();
    return search(hint);
  }

  /** All of the table or list that holds this control or text, else of the largest in view. */
  async table(which: { id?: number; text?: string }, signal: AbortSignal): Promise<Table | undefined> {
    return this.redact(await this.surface.table?.(which, signal));
  }

  /** A field's whole text, not redacted. Undefined where the screen has it as it is. */
  async exactText(id: number, signal: AbortSignal): Promise<string | undefined> {
    return this.surface.textOf?.(id, signal);
  }

  /** The same, unless it cannot be read or holds a secret: typing that back would put a placeholder there. */
  async textOf(id: number, signal: AbortSignal): Promise<string | undefined> {
    const text = await this.exactText(id, signal).catch(unlessActionError);
    return text === this.redact(text) ? text : undefined;
  }

  /** What has gone wrong behind the screen since this was last asked. */
  takeFaults(): Evidence {
    return this.redact(this.surface.takeEvidence?.() ?? { consoleErrors: [], failedRequests: [] });
  }

  /** Nothing that it gives is redacted. */
  get debugger(): Surface['debugger'] {
    return this.surface.debugger;
  }

  /** Whether any secret is known. */
  get isHiding(): boolean {
    return this.redaction.masks !== undefined;
  }

  downloads(): string[] {
    return this.surface.downloads?.() ?? [];
  }

  /** Cookies and storage, not redacted. */
  async saveState(whole?: boolean): Promise<unknown> {
    return this.surface.saveState?.(whole);
  }

  /** For the user's own checks, never for a model, so it is not redacted. */
  async evaluate(expression: string): Promise<unknown> {
    const { surface } = this;
    if (!surface.evaluate) throw new ErrandError('input', `The ${surface.name} surface cannot run JavaScript.`);
    this.forget();
    return surface.evaluate(expression);
  }
}
