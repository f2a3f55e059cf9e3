import type { Catalogue } from '../catalogue.ts';
import type { Compiled } from '../compile.ts';
import { type Fault, faultAt } from '../template/fault.ts';
import { mentions } from '../template/walk.ts';
import type { Analysis } from './analysis.ts';

const WAY_OUT = 'Put it back, or start the file with {% extends "NAME" %} and override one block.';

/** A fault for each part that the prompt's front matter `requires` and that its text can no longer reach. */
export function checkRequiredParts(name: string, winner: Compiled, analysis: Analysis, catalogue: Catalogue): Fault[] {
  const { vars = [], text = [] } = catalogue.declared(name, 'requires') ?? {};
  const declared = catalogue.declared(name, 'vars');
  const printed = [...analysis.reached].filter((part) => typeof part === 'string');
  const visited = [...analysis.visited].flatMap((template) => catalogue.fileOf(template) ?? []);
  const overrides = visited.filter((file) => catalogue.below(file).length > 0);

  const dropped = (holds: (lower: Compiled) => boolean, what: string): Fault => {
    const replaced = overrides.findLast((file) => catalogue.below(file).some(({ template }) => holds(template)));
    const culprit = replaced ?? overrides[0];
    const template = culprit?.template ?? winner;
    const wayOut = WAY_OUT.replace('NAME', culprit?.name ?? name);
    return faultAt(template, template.front.bodyStart, `A required part is dropped: ${what}. ${wayOut}`);
  };
  const reaches = (variable: string): boolean => analysis.reached.has(declared?.get(variable) ?? variable);
  const lostVariable = (variable: string) =>
    dropped(({ body }) => mentions(body, variable), `the variable "${variable}"`);
  const lostText = (part: string) =>
    dropped(
      (lower) => lower.text.includes(part, lower.front.bodyStart),
      part === '<action>' ? 'the reply format, with "<action>"' : `the text "${part}"`,
    );
  return [
    ...vars.filter((variable) => !reaches(variable)).map(lostVariable),
    ...text.filter((part) => !printed.some((piece) => piece.includes(part))).map(lostText),
  ];
}
