import { Template } from '@huggingface/jinja';
import type { LlamaModel, Token } from 'node-llama-cpp';
import { ErrandError, errorText } from '../../core/errors.ts';
import type { ChatMessage } from '../../core/model.ts';

const CHATML =
  "{% for m in messages %}{{ '<|im_start|>' + m.role + '\\n' + m.content + '<|im_end|>\\n' }}{% endfor %}" +
  "{{ '<|im_start|>assistant\\n' }}";
const PLACEHOLDER = /\uE000(\d+)\uE001/;
const CLOCK = '\uE002';
/** A line that tells the time, unless it also holds a message or markup; then only the time itself. */
const CLOCK_LINE = /^[^\n<[\uE000]*\uE002[^\n<[\uE000]*\n|\uE002/gm;
const TOKEN_TYPE = { control: 3, userDefined: 4 };

export interface Prompt {
  tokens: Token[];
  /** How many tokens reach to the end of the first message that is marked for caching; 0 if none is. */
  fixed: number;
}

/** For templates that know no system role, or insist that turns alternate. */
function alternating(messages: ChatMessage[]): ChatMessage[] {
  const turns: ChatMessage[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const last = turns.at(-1);
    if (last?.role === role) last.content += `\n\n${message.content}`;
    else turns.push({ role, content: message.content });
  }
  return turns;
}

/** Lays messages out by the model's own chat template. Only the template can produce a markup token. */
export class ChatTokenizer {
  readonly #model: LlamaModel;
  readonly #markup = new Map<Token, string>();
  #template?: Template;

  constructor(model: LlamaModel) {
    this.#model = model;
    const { tokens, token_type: types } = model.fileInfo.metadata.tokenizer.ggml;
    for (const [token, text] of tokens.entries()) {
      const type = types?.[token];
      if (type === TOKEN_TYPE.control || (type === TOKEN_TYPE.userDefined && /^[<[]./.test(text))) {
        this.#markup.set(token as Token, text);
      }
    }
  }

  plain(text: string): Token[] {
    const tokenize = (part: string) =>
      this.#model.tokenize(part, false, this.#model.vocabularyType === 'spm' ? 'trimLeadingSpace' : undefined);
    // llama.cpp matches tokens such as Qwen's <think> even in plain text.
    return tokenize(text).flatMap((token) => {
      const markup = this.#markup.get(token);
      return markup ? [...tokenize(markup.slice(0, 1)), ...tokenize(markup.slice(1))] : token;
    });
  }

  prompt(messages: ChatMessage[]): Prompt {
    const marked = messages.findIndex(({ cache }) => cache);
    const { bos, shouldPrependBosToken } = this.#model.tokens;
    const tokens: Token[] = [];
    let text = '';
    let passedMark = false;
    let fixed = 0;
    const flush = () => {
      for (const token of this.plain(text)) tokens.push(token);
      text = '';
    };
    for (const [index, part] of this.#layOut(messages).split(PLACEHOLDER).entries()) {
      if (index % 2 === 1) {
        text += messages[Number(part)]?.content ?? '';
        passedMark ||= Number(part) === marked;
        continue;
      }
      let rest = part;
      for (const token of this.#model.tokenize(part, true)) {
        const markup = this.#markup.get(token);
        if (!markup || !rest.includes(markup)) continue;
        text += rest.slice(0, rest.indexOf(markup));
        rest = rest.slice(rest.indexOf(markup) + markup.length);
        flush();
        tokens.push(token);
        if (passedMark) fixed ||= tokens.length;
      }
      text += rest;
    }
    flush();
    if (!shouldPrependBosToken || bos === null || tokens[0] === bos) return { tokens, fixed };
    return { tokens: [bos, ...tokens], fixed: fixed && fixed + 1 };
  }

  /**
   * The template sees placeholders, never the messages' text. Nor does it see the clock: a date near the start of the
   * prompt would expire the saved prefix every day.
   */
  #layOut(messages: ChatMessage[]): string {
    const standIns = messages.map(({ role }, index) => ({ role, content: `\uE000${index}\uE001` }));
    const render = (turns: ChatMessage[]) => {
      this.#template ??= new Template(
        // The engine does not let a variable replace one of its own functions.
        (this.#model.fileInfo.metadata.tokenizer.chat_template ?? CHATML).replaceAll('strftime_now', 'mark_clock'),
      );
      const text = this.#template.render({
        messages: turns,
        add_generation_prompt: true,
        enable_thinking: false,
        mark_clock: () => CLOCK,
        bos_token: this.#model.tokens.bosString ?? '',
        eos_token: this.#model.tokens.eosString ?? '',
      });
      if (!standIns.every(({ content }) => text.includes(content))) throw new Error('it leaves a message out');
      return text.replace(CLOCK_LINE, '');
    };
    try {
      return render(standIns);
    } catch {
      try {
        return render(alternating(standIns));
      } catch (error) {
        const fault = `The chat template of ${this.#model.filename} cannot be used: ${errorText(error)}`;
        throw new ErrandError('setup', `${fault}. Try another model.`);
      }
    }
  }
}
