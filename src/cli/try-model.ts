import { randomInt } from 'node:crypto';
import { PNG } from 'pngjs';
import { withoutRefusedImage } from '../agent/ask-model.ts';
import { printCall } from '../core/call.ts';
import { ActionError, errorText } from '../core/errors.ts';
import { message } from '../core/message.ts';
import type { Image, Model, ModelReply } from '../core/model.ts';
import { parseReply } from '../core/parse-reply.ts';
import { CallFailed } from '../models/hosted/explain-fault.ts';
import { openPrompts } from '../runtime/open-prompts.ts';
import type { Resources, Setup } from '../runtime/resources.ts';
import { shorten } from '../util/text.ts';

const SIDE = 64;
/** A server may drop a picture without a word, so the model is asked for a colour that it could not guess. */
const COLOURS = [
  { word: /yellow|gold/i, rgba: [255, 235, 0, 255] },
  { word: /purple|violet/i, rgba: [128, 0, 160, 255] },
  { word: /green/i, rgba: [0, 160, 0, 255] },
  { word: /orange/i, rgba: [255, 140, 0, 255] },
] as const;

const works = (text: string) => ({ ok: true, text });
const failed = (text: string) => ({ ok: false, label: 'failed', text });
/** Runs work without it. */
const lacks = (text: string) => ({ ok: true, label: 'no', text });

function square(rgba: readonly number[]): Image {
  const png = new PNG({ width: SIDE, height: SIDE });
  png.data.fill(Buffer.from(rgba));
  return { png: PNG.sync.write(png).toString('base64'), width: SIDE, height: SIDE };
}

function judgeFailure(error: unknown) {
  const topic = error instanceof CallFailed ? error.topic : 'call';
  const title = { key: 'Key', name: 'Name', account: 'Account', address: 'Connection', call: 'Call' }[topic];
  return [failed(`${title}: ${errorText(error)}`), { ok: true, label: 'skipped', text: 'The rest needs a reply.' }];
}

function judgeFormat({ text, finish }: ModelReply) {
  if (finish === 'length') return failed('Reply format: the reply reached the token limit. Raise --max-output-tokens.');
  try {
    const [call] = parseReply(text).calls;
    if (call?.name === 'done') return works(`Reply format: it replied ${shorten(printCall(call), 80)}`);
  } catch (error) {
    if (!(error instanceof ActionError)) throw error;
  }
  const said = JSON.stringify(shorten(text, 200));
  return failed(`Reply format: it was asked for a call, and replied ${said}. Try a stronger model.`);
}

function judgePicture({ eyesight }: Model, { text }: ModelReply, colour: RegExp) {
  if (!eyesight) return lacks('Pictures: it takes none, so it works from the text of screens alone');
  if (colour.test(text)) return works('Pictures: it named the colour of one');
  return lacks('Pictures: it took one, but did not name its colour. If it cannot see, use --vision off');
}

function judgeCost({ usage: { inputTokens, outputTokens, cost } }: ModelReply) {
  const tokens = `${inputTokens} tokens in and ${outputTokens} out`;
  if (cost === null) return lacks(`Cost: unknown, for ${tokens}. --max-cost needs --price`);
  return works(`Cost: $${cost.toFixed(6)}, for ${tokens}`);
}

/** Lines for `errand doctor`, from one small call. Only a refused picture makes it two. */
export async function tryModel(resources: Resources, given: Setup) {
  // The model that was named is tried, whichever the settings give the agent.
  const setup = { ...given, settings: { ...given.settings, modelFor: {}, maxCost: undefined } };
  const prompts = await openPrompts(resources, setup);
  const model = await resources.modelFor(setup, 'agent');
  const { word, rgba } = COLOURS[randomInt(COLOURS.length)] ?? COLOURS[0];
  const began = performance.now();
  let reply: ModelReply;
  try {
    reply = await withoutRefusedImage(() => {
      const image = model.eyesight && square(rgba);
      const { messages } = prompts.renderChat(message('doctor', { picture: Boolean(image) }));
      return model.generate({ messages, image, signal: setup.options.signal ?? resources.closed });
    });
  } catch (error) {
    return judgeFailure(error);
  }
  const seconds = ((performance.now() - began) / 1000).toFixed(1);
  return [
    works('Key: the server accepted the request'),
    works(
      `Name: ${model.name} replied in ${seconds} s, and is given up to ${model.contextWindow.toLocaleString('en')} tokens`,
    ),
    reply.inOnePiece
      ? lacks('Streaming: the reply came in one piece, which works too')
      : works('Streaming: the reply came as a stream'),
    judgePicture(model, reply, word),
    judgeFormat(reply),
    judgeCost(reply),
  ];
}
