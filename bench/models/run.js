// Times an embedded model's reply under Errand's decoding, beside node-llama-cpp decoding the same grammar token by token.
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import envPaths from 'env-paths';
import { getLlama, LlamaGrammarEvaluationState } from 'node-llama-cpp';
import { build } from 'tsdown';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const outDir = here('../../.cache/models');
await build({ config: false, entry: here('engine.ts'), outDir, dts: false, logLevel: 'warn' });
const { ChatTokenizer, modelSource, obtainModel, openModel } = await import(pathToFileURL(join(outDir, 'engine.mjs')));

const host = { cache: envPaths('errand', { suffix: '' }).cache, reporter: { notice: console.error, progress() {} } };
const models = process.env.ERRAND_MODELS ?? join(host.cache, 'models');
const threads = Number(process.env.ERRAND_THREADS) || undefined;
const ids = process.argv.length > 2 ? process.argv.slice(2) : ['HuggingFaceTB/SmolLM2-1.7B-Instruct'];

const call = (name) => `<action>click(control("button", "${name}"))</action>`;
const calls = ['Save draft', 'Send message', 'Discard changes'].map(call);
const messages = [
  { role: 'user', content: 'button "Go"\nbutton "Stop"\nTask: stop' },
  { role: 'assistant', content: call('Stop') },
  { role: 'user', content: 'button "Save draft"\nbutton "Send message"\nbutton "Discard changes"\nTask: send it' },
];

async function timed(work) {
  const began = performance.now();
  return { ...(await work()), seconds: (performance.now() - began) / 1000 };
}

async function errand(id) {
  const model = await openModel(`local:${id}`, { models, threads }, host);
  const constraint = { kind: 'forms', forms: calls.map((text) => [text]) };
  const ask = () => model.generate({ messages, constraint, signal: new AbortController().signal });
  const [cold, warm] = [await timed(ask), await timed(ask)];
  await model.close();
  return { ...warm, promptRate: cold.usage.inputTokens / (cold.seconds - warm.seconds) };
}

async function tokenByToken(id) {
  const llama = await getLlama({ build: 'never' });
  const model = await llama.loadModel({ modelPath: await obtainModel(modelSource(id), models, host) });
  const sequence = (
    await model.createContext({ contextSize: 512, threads: threads ?? llama.cpuMathCores })
  ).getSequence();
  const { tokens } = new ChatTokenizer(model).prompt(messages);
  await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(0, -1));
  const grammar = await llama.createGrammar({
    grammar: `root ::= ${calls.map((text) => JSON.stringify(text)).join(' | ')}`,
  });
  const result = await timed(async () => {
    const grammarEvaluationState = new LlamaGrammarEvaluationState({ model, grammar });
    const reply = [];
    for await (const token of sequence.evaluate(tokens.slice(-1), { grammarEvaluationState })) reply.push(token);
    return { text: model.detokenize(reply), count: reply.length + 1 };
  });
  await llama.dispose();
  return result;
}

for (const id of ids) {
  const [ours, peer] = [await errand(id), await tokenByToken(id)];
  console.log(
    `${id}: prompt ${ours.promptRate.toFixed(0)} tokens/s, output ${(peer.count / peer.seconds).toFixed(1)} tokens/s; ` +
      `a click takes ${ours.seconds.toFixed(2)} s against ${peer.seconds.toFixed(2)} s token by token ` +
      `(${(peer.seconds / ours.seconds).toFixed(1)}x), ${ours.text === peer.text ? 'the same' : 'another'} reply`,
  );
}
