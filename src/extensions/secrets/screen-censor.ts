import { placeholderOf } from '../../agent/redaction.ts';
import type { Bounds, Screen, ScreenNode } from '../../core/screen.ts';
import { Redactor } from './redactor.ts';

/** These are named by a label that stands somewhere outside their bounds. */
const LABELLED = /^(\w+box|radio|switch|slider|spinbutton)$/;

/** Keeps secrets out of one surface's screens and screenshots. */
export class ScreenCensor {
  readonly redactor = new Redactor();
  /** The fields that hold a secret, by id. Their values are hidden whatever the page has made of them. */
  readonly filled = new Map<number, string>();
  private uncovered: { location: string; areas: (Bounds | undefined)[] } | undefined;

  redact(screen: Screen): Screen {
    const nodes = this.redactNodes(screen);
    const redact = (text: string) => this.redactor.redact(text);
    const { title, location, facts, front } = screen;
    if (!front) this.uncovered = { location, areas: areasThatDiffer(screen.nodes, nodes) };
    return {
      ...screen,
      title: redact(title),
      location: redact(location),
      ...(facts && { facts: facts.map(redact) }),
      ...(front && { front: { ...front, text: redact(front.text) } }),
      nodes,
    };
  }

  /** Where a secret shows. `undefined` stands for a place that is not known. */
  masks(screen: Screen): (Bounds | undefined)[] {
    // A screen leaves out what lies behind a dialog, but a picture still shows it.
    const behind = screen.front && this.uncovered?.location === screen.location ? this.uncovered.areas : [];
    return [...behind, ...areasThatDiffer(screen.nodes, this.redactNodes(screen))];
  }

  private redactNodes({ nodes }: Screen): ScreenNode[] {
    const names = this.redactor.redactParts(nodes.map((node) => node.name));
    const values = this.redactor.redactParts(nodes.map((node) => node.value ?? ''));
    return nodes.map((node, index) => {
      const held = node.id === undefined ? undefined : this.filled.get(node.id);
      return {
        ...node,
        name: names[index] ?? '',
        ...(node.value && { value: held ? placeholderOf(held) : values[index] }),
        ...(node.options && { options: node.options.map((option) => this.redactor.redact(option)) }),
      };
    });
  }
}

function areasThatDiffer(nodes: ScreenNode[], redacted: ScreenNode[]): (Bounds | undefined)[] {
  const textOf = (node?: ScreenNode) => JSON.stringify([node?.name, node?.value, node?.options]);
  return nodes.flatMap((node, index) => {
    if (textOf(node) === textOf(redacted[index])) return [];
    const inLabel = LABELLED.test(node.role) && node.name !== redacted[index]?.name;
    return [inLabel ? undefined : node.bounds];
  });
}
