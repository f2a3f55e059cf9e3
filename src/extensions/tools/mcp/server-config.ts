import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';
import { ErrandError, errorText } from '../../../core/errors.ts';
import { mapText } from '../../../core/message.ts';
import { Numeral, parseJson } from '../../../core/numeral.ts';
import { readText } from '../../../util/files.ts';
import { strictJson } from '../../../util/loose-json.ts';

const MAX_FILE_BYTES = 2 ** 20;

const text = z
  .union([z.string(), z.number(), z.instanceof(Numeral), z.boolean()], { error: 'expected text' })
  .transform(String);
const texts = z.record(z.string(), text).default({});

/** Keys that only other clients know are passed over. A function, as most runs never need it. */
const entrySchema = () =>
  z.object({
    type: z.string().optional(),
    command: z.string().min(1).optional(),
    args: z.array(text).default([]),
    env: texts,
    cwd: z.string().optional(),
    url: z.string().optional(),
    serverUrl: z.string().optional(),
    httpUrl: z.string().optional(),
    headers: texts,
    oauth: z
      .object({
        clientId: z.string().optional(),
        clientSecret: z.string().optional(),
        scope: z.string().optional(),
        callbackPort: z.int().min(1).max(65_535).optional(),
      })
      .default({}),
    disabled: z.boolean().default(false),
    includeTools: z.array(z.string()).optional(),
    excludeTools: z.array(z.string()).default([]),
  });

export type ServerEntry = z.output<ReturnType<typeof entrySchema>> & { name: string; file: string };

/** An entry with its variables filled in. It has either a `command` or a `url`. */
export type ServerConfig = ServerEntry & { cwd: string };

/** The servers of one file, as written. */
export function readServers(file: string): ServerEntry[] {
  const source = strictJson(readText(file, MAX_FILE_BYTES));
  if (source.trim() === '') return [];
  let json: unknown;
  try {
    json = parseJson(source);
  } catch (error) {
    // The parser's own message may quote the file, and so a key.
    const position = /at position (\d+)/.exec(errorText(error))?.[1];
    const line = position ? `:${source.slice(0, Number(position)).split('\n').length}` : '';
    throw new ErrandError('input', `${file}${line} is not valid JSON. Check its quotes, commas and backslashes.`);
  }
  const servers = z.record(z.string(), entrySchema()).optional();
  const { data, error } = z.object({ mcpServers: servers, servers }).safeParse(json);
  const [issue] = error?.issues ?? [];
  const entries = data?.mcpServers ?? data?.servers;
  if (issue?.path.length) {
    throw new ErrandError(
      'input',
      `${file}: ${issue.path.join('.')}: ${issue.message.replace('Invalid input: ', '')}.`,
    );
  }
  if (!entries) throw new ErrandError('input', `${file} needs the form {"mcpServers": {"NAME": {"command": "…"}}}.`);
  return Object.entries(entries).map(([name, entry]) => {
    const url = entry.url ?? entry.serverUrl ?? entry.httpUrl;
    if (entry.disabled || Boolean(url) !== Boolean(entry.command)) return { ...entry, url, name, file };
    throw new ErrandError('input', `${file}: the server "${name}" needs either a "command" or a "url".`);
  });
}

/** The servers that are switched on. Of two with one name, that of the earlier file wins. */
export const listServers = (files: string[]): ServerEntry[] =>
  files
    .flatMap(readServers)
    .filter(({ name }, index, all) => all.findIndex((other) => other.name === name) === index)
    .filter(({ disabled }) => !disabled);

/** Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`, and checks what that comes to. */
export function resolveServer(entry: ServerEntry, env: NodeJS.ProcessEnv, cwd: string): ServerConfig {
  const refuse = (fault: string) =>
    new ErrandError('setup', `The MCP server "${entry.name}" in ${entry.file} ${fault}.`);
  const known: NodeJS.ProcessEnv = { workspaceFolder: cwd, userHome: homedir(), ...env };
  const config = mapText(entry, (value) =>
    value.replace(/\$\{(?:env:)?([\w:]*\w)(?::-([^}]*))?\}/g, (_, name: string, otherwise?: string) => {
      const filled = known[name] || (otherwise ?? known[name]);
      if (typeof filled !== 'string') throw refuse(`needs the variable ${name}, which is not set`);
      return filled;
    }),
  );
  const url = config.url === undefined ? undefined : URL.parse(config.url);
  if (url !== undefined && !url?.protocol.startsWith('http'))
    throw refuse('needs an http or https address as its "url"');
  if (url?.password) throw refuse('has a password in its "url". Give it in "headers" instead');
  const [badHeader] = Object.entries(config.headers).find(([, value]) => /[^\t -~]/.test(value.trim())) ?? [];
  if (badHeader) throw refuse(`has a character in its header ${badHeader} that HTTP does not allow`);
  const expanded = (path: string) => path.replace(/^~(?=$|[\\/])/, homedir());
  return {
    ...config,
    command: config.command && expanded(config.command),
    cwd: resolve(cwd, expanded(config.cwd ?? '.')),
  };
}
