import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { Message, message } from '../core/message.ts';
import type { Screen } from '../core/screen.ts';
import { cardMatcher } from './card-matches.ts';
import { Catalogue, isShipped } from './catalogue.ts';
import { mayReferToFiles } from './check/references.ts';
import { importVariables } from './import-variables.ts';
import type { Layer, PromptFile } from './prompt-file.ts';
import { type Chat, splitChat } from './split-chat.ts';
import { refuse } from './template/fault.ts';
import { offeredWithout } from './template/globals.ts';
import { type Piece, textOf, trimPieces } from './template/output.ts';
import { renderTemplate } from './template/render-template.ts';
import type { Value } from './template/values.ts';
import type { Fields } from './variable-types.ts';

const NAMES_TOLD = 3;

const holdsMessage = (value: unknown): boolean =>
  value instanceof Message || (typeof value === 'object' && value !== null && Object.values(value).some(holdsMessage));

export const isCard = (name: string): boolean => name.startsWith('cards/');

interface PromptOptions {
  /** Template source by name. It lies below every layer. */
  supplied?: Record<string, string>;
  /** Stands for a file not yet saved. */
  draft?: PromptFile | undefined;
  /** The calls that are switched off. */
  off?: readonly string[];
}

/** Turns messages into text, from layers of template files. The first layer that has a prompt wins. */
export class Prompts {
  readonly layers: readonly Layer[];
  readonly catalogue: Catalogue;

  /** The history's messages come again at every step, and only an edit changes what they say. */
  private readonly rendered = new WeakMap<object, { source: unknown; pieces: Piece[] }>();

  private readonly off: readonly string[];
  private readonly offered: Value;

  constructor(layers: Layer[], { supplied = {}, draft, off = [] }: PromptOptions = {}) {
    this.layers = layers;
    this.off = off;
    this.offered = offeredWithout(off);
    this.catalogue = new Catalogue(layers, supplied, draft);
  }

  /** Picks up edited, new and removed files. */
  refresh(): void {
    this.catalogue.refresh();
  }

  has(name: string): boolean {
    return this.catalogue.versions(name).length > 0;
  }

  /** Whether a model may be told of this call. */
  offers(call: string): boolean {
    return !this.off.includes(call);
  }

  render(message: Message): string {
    return textOf(this.pieces(message)).trim();
  }

  renderChat(request: Message): Chat & { request: Message } {
    return { ...splitChat(this.pieces(request)), request };
  }

  /** A hash of every winning file, and of the lower versions that it builds on. */
  version(): string {
    const hash = createHash('sha256');
    for (const name of this.catalogue.names()) {
      for (const { source } of this.catalogue.versions(name)) {
        hash.update(`${name}\0${source.text}\0`);
        if (!mayReferToFiles(source.text)) break;
      }
    }
    return hash.digest('hex').slice(0, 12);
  }

  /** What sets these prompts apart from the default ones, such as `project: system, task + profile small`. */
  describe(): string {
    const files = this.catalogue.files();
    const parts = this.layers.slice(0, -1).flatMap((layer) => {
      const own = files.filter((file) => file.layer === layer);
      if (own.length === 0 || own.every(isShipped) || layer.translates) return own.length > 0 ? layer.name : [];
      const names = own.slice(0, NAMES_TOLD).map(({ name }) => name);
      const more = own.length > names.length ? ` and ${own.length - names.length} more` : '';
      return `${layer.name === '--prompts' ? basename(layer.folder) : layer.name}: ${names.join(', ')}${more}`;
    });
    return [...new Set(parts)].join(' + ') || 'default';
  }

  /** The advice for what is in front. */
  cardsFor(screen: Screen): Message[] {
    const matches = cardMatcher(screen);
    const cards = this.catalogue.names().filter((name) => isCard(name) && this.catalogue.matchOf(name)?.some(matches));
    return cards.map((name) => message(name)).filter((card) => this.render(card) !== '');
  }

  /** The untrimmed rendering, each piece with its file. */
  pieces(message: Message): Piece[] {
    const { catalogue } = this;
    const file = catalogue.versions(message.prompt)[0] ?? refuse(catalogue.explainMissing(message.prompt));
    return renderTemplate(
      file.template,
      this.variablesOf(message, catalogue.declared(message.prompt, 'vars')),
      catalogue,
    );
  }

  /** All that a template is given for this message. */
  variablesOf(message: Message, declared: Fields | undefined): Map<string, Value> {
    const variables = importVariables(message, declared, (inner) => this.innerPieces(inner));
    return variables.has('offered') ? variables : variables.set('offered', this.offered);
  }

  private innerPieces(message: Message): Piece[] {
    const source = this.catalogue.versions(message.prompt)[0]?.source;
    const key = source && Object.keys(message.vars).length === 0 ? source : message;
    const known = this.rendered.get(key);
    if (known && known.source === source) return known.pieces;
    const pieces = trimPieces(this.pieces(message));
    const standsAlone = source && !mayReferToFiles(source.text) && !holdsMessage(message.vars);
    if (standsAlone) this.rendered.set(key, { source, pieces });
    return pieces;
  }
}
