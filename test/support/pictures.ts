import { scriptedModel } from 'errand-agent';
import { PNG } from 'pngjs';

const COLOURS = { red: [255, 0, 0], green: [0, 255, 0], blue: [0, 0, 255], magenta: [255, 0, 255] };

/** Takes bytes or base64. */
export const readPng = (png) => PNG.sync.read(typeof png === 'string' ? Buffer.from(png, 'base64') : Buffer.from(png));

export const colourAt = ({ data, width }, x, y) => [...data.subarray((y * width + x) * 4).subarray(0, 3)];

/** The middle of all the pixels of a colour, if there are any. */
export function spotOf(png, colour) {
  const { data, width } = readPng(png);
  const [red, green, blue] = COLOURS[colour];
  let [x, y, count] = [0, 0, 0];
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] !== red || data[at + 1] !== green || data[at + 2] !== blue) continue;
    [x, y, count] = [x + ((at / 4) % width), y + Math.floor(at / 4 / width), count + 1];
  }
  return count ? { x: Math.round(x / count), y: Math.round(y / count) } : undefined;
}

/** Stands in for a grounding model. It knows no page: it finds the colour that is named in the picture that it gets. */
function findColour(prompt, png) {
  const spot = spotOf(png, /"the (red|green|blue)/.exec(prompt)[1]);
  if (!spot) return '{"found": false}';
  const { width, height } = readPng(png);
  const thousandths = { x: Math.round((spot.x * 1000) / width), y: Math.round((spot.y * 1000) / height) };
  return JSON.stringify(prompt.includes('0 to 1000') ? thousandths : spot);
}

export const colourFinder = () =>
  scriptedModel(({ messages, image }) => findColour(messages.at(-1).content, image.png), { images: true });

/** An agent that takes pictures, makes one call a step and is then done. A function may stand for a call. */
const seeingAgent = (...calls) =>
  scriptedModel(
    [...calls, 'done("ok")'].map((call) => (request) => `<action>${call.call ? call(request) : call}</action>`),
    { images: true },
  );

/** Runs calls as a seeing agent, and gives what each did and what the agent was sent. */
export async function runSeeing(errand, calls, options = {}) {
  const [model, grounding, events] = [seeingAgent(...calls), colourFinder(), []];
  const onEvent = (event) => events.push(event);
  const result = await errand.run('Do the job.', { model, modelFor: { grounding }, onEvent, ...options });
  const said = events.filter(({ type }) => type === 'called').map(({ text }) => text);
  const prompts = model.requests.map(({ messages }) => messages.map(({ content }) => content).join('\n'));
  return { ...result, events, said, prompts, images: model.requests.map(({ image }) => image), grounding };
}
