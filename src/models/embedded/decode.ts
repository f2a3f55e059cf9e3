import type { LlamaGrammarEvaluationState, Token } from 'node-llama-cpp';
import { ErrandError } from '../../core/errors.ts';
import type { ModelReply, ReplyForm } from '../../core/model.ts';
import { advance, forcedText, startStates } from './form-automaton.ts';
import { nextTokenGrammar } from './next-token-grammar.ts';

/** The model, with one prompt behind it. */
export interface Decoder<Grammar = LlamaGrammarEvaluationState> {
  tokenize(text: string): Token[];
  textOf(tokens: Token[], before: Token[]): string;
  grammar(gbnf: string): Promise<Grammar>;
  /** The token that follows `reply`, or why there is none. Only what is new in `reply` is evaluated. */
  next(reply: Token[], grammar?: Grammar): Promise<Token | ModelReply['finish']>;
}

type Decoded = Pick<ModelReply, 'text' | 'finish'>;

/** The end of forced text may share a token with what follows it, as `("` does with `$`, so the model says it. */
const LAST_WORD = /( ?\p{L}{1,16}| ?[^\s\p{L}\p{N}]{1,4}|\s{1,16})$/u;
const MAX_TOKENS_IN_A_PIECE = 8;
const MAX_MISFITS = 3;

/** One token's text, or that of several where they split a character. */
async function nextPiece<Grammar>(decoder: Decoder<Grammar>, reply: Token[], grammar: Grammar) {
  const tokens: Token[] = [];
  for (;;) {
    const token = await decoder.next([...reply, ...tokens], grammar);
    if (typeof token === 'number') tokens.push(token);
    const piece = decoder.textOf(tokens, reply);
    if (typeof token !== 'number') return { piece, finish: token };
    if (!piece.endsWith('\uFFFD') || tokens.length === MAX_TOKENS_IN_A_PIECE) return { piece };
  }
}

/** Asks the model only where the forms leave a choice. Forced text is fed in one batch, and a forced end never. */
export async function decodeForms<Grammar>(decoder: Decoder<Grammar>, forms: ReplyForm[]): Promise<Decoded> {
  if (forms.length === 0) throw new ErrandError('input', 'The model was given no form that its reply may take.');
  let states = startStates(forms);
  let text = '';
  const append = (piece: string): boolean => {
    const reached = piece ? advance(states, piece) : [];
    if (reached.length > 0) [states, text] = [reached, text + piece];
    return reached.length > 0;
  };

  for (let misfits = 0; misfits < MAX_MISFITS; ) {
    const forced = forcedText(states);
    if (forced.last) return { text: text + forced.text, finish: 'stop' };
    append(forced.text.replace(LAST_WORD, ''));
    const grammar = await decoder.grammar(nextTokenGrammar(states));
    const { piece, finish } = await nextPiece(decoder, decoder.tokenize(text), grammar);
    // llama.cpp drops a space before punctuation when it prints the tokens of some vocabularies.
    const fitted = append(piece) || append(` ${piece}`) || append(forcedText(states).text);
    if (finish === 'length') return { text, finish };
    if (finish === 'stop' && states.some(({ final }) => final)) return { text, finish };
    misfits = fitted ? 0 : misfits + 1;
  }
  throw new ErrandError('model', 'The embedded model keeps producing broken text. Try another model.');
}

/** Token by token, until the model stops or `isComplete` says that nothing can follow. */
export async function decodeFreely(
  decoder: Decoder,
  gbnf?: string,
  isComplete?: (text: string) => boolean,
): Promise<Decoded> {
  const grammar = gbnf === undefined ? undefined : await decoder.grammar(gbnf);
  const reply: Token[] = [];
  for (;;) {
    const token = await decoder.next(reply, grammar);
    if (typeof token !== 'number') return { text: decoder.textOf(reply, []), finish: token };
    reply.push(token);
    if (isComplete?.(decoder.textOf(reply, []))) return { text: decoder.textOf(reply, []), finish: 'stop' };
  }
}
