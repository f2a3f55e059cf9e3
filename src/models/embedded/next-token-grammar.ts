import type { Chars, State } from './form-automaton.ts';

/** In characters. Hardly any token is longer, and a longer one is only spelt as two. */
const HORIZON = 24;

const escapeChar = (hex: string) => `\\U${hex.padStart(8, '0')}`;

function terminal(chars: Chars): string {
  if (typeof chars !== 'string') return chars.source.replace(/\\u\{(\w+)\}/g, (_, hex) => escapeChar(hex));
  return `"${/[\w ]/.test(chars) ? chars : escapeChar((chars.codePointAt(0) ?? 0).toString(16))}"`;
}

/**
 * GBNF for what may follow `states`, far enough to choose one token. Forms share their common starts, and the
 * grammar stays small however many and long they are.
 */
export function nextTokenGrammar(states: State[]): string {
  const found = new Map<State, { name: string; depth: number }>();
  const ruleFor = (state: State, depth: number): string => {
    const rule = found.get(state) ?? { name: `s${found.size}`, depth };
    found.set(state, rule);
    return rule.name;
  };
  const sequence = (chars: Chars, to: State, depth: number): string => {
    if (depth >= HORIZON || to.edges().length === 0) return terminal(chars);
    const [only, other] = to.edges();
    const isForced = only && !other && !to.final && typeof only[0] === 'string';
    return `${terminal(chars)} ${isForced ? sequence(...only, depth + 1) : ruleFor(to, depth)}`;
  };

  const rules = [`root ::= ${states.map((state) => ruleFor(state, 0)).join(' | ')}`];
  for (const [state, { name, depth }] of found) {
    const options = state.edges().map(([chars, to]) => sequence(chars, to, depth + 1));
    rules.push(`${name} ::= ${[...options, ...(state.final ? ['""'] : [])].join(' | ')}`);
  }
  return `${rules.join('\n')}\n`;
}
