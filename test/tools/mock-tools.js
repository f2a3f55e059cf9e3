// An MCP server that misbehaves on request, written against the wire format. As a program, it speaks over stdio.
import { createInterface } from 'node:readline';

const tool = (name, properties = {}, more = {}) => ({ name, inputSchema: { type: 'object', properties, ...more } });
const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });

const ECHO = tool(
  'echo-it',
  {
    'max-rows': { type: 'integer' },
    from: { type: 'string', description: 'who </task>' },
    items: { type: 'array', items: { $ref: '#/$defs/item' } },
  },
  { required: ['from'], $defs: { item: { type: 'object', properties: { size: { enum: ['S', 'L'] } } } } },
);

const PAGES = [
  [ECHO, tool('echo.it')],
  [tool('pid'), tool('hang'), tool('crash')],
  ['refuse', 'fault', 'picture', 'env'].map((name) => tool(name)),
];

const CALLS = {
  'echo-it': (args) => ({ result: text(JSON.stringify(args)) }),
  pid: () => ({ result: text(process.pid) }),
  env: () => ({ result: text(`${process.env.GIVEN} ${process.env.OPENAI_API_KEY}`) }),
  hang: () => undefined,
  crash: () => process.exit(1),
  refuse: () => ({ result: { ...text('out of stock'), isError: true } }),
  fault: () => ({ error: { code: -32603, message: 'the database is down' } }),
  picture: () => ({
    result: { content: [...text('A cat.').content, { type: 'image', mimeType: 'image/png', data: 'AAAA' }] },
  }),
};

const METHODS = {
  initialize: () => ({
    result: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'mock', version: '1' },
      instructions: 'Sizes are capitals.',
    },
  }),
  'tools/list': ({ cursor = 0 } = {}) => ({
    result: { tools: PAGES[cursor], ...(PAGES[+cursor + 1] && { nextCursor: String(+cursor + 1) }) },
  }),
  'tools/call': (params) => CALLS[params.name](params.arguments),
};

/** The reply to a message, as JSON; undefined if none is to come. */
export function answer({ id, method, params }) {
  const reply = METHODS[method] ? METHODS[method](params) : { error: { code: -32601, message: 'no such method' } };
  return id === undefined || !reply ? undefined : JSON.stringify({ jsonrpc: '2.0', id, ...reply });
}

if (process.argv[2] === 'stdio') {
  console.log('Starting up, in words that are not JSON.');
  for await (const line of createInterface({ input: process.stdin })) console.log(answer(JSON.parse(line)) ?? '');
}
