import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ErrandError } from '../../core/errors.ts';
import { readText } from '../../util/files.ts';

/** Where `hf auth login` saves its token. The place is the same on every platform. */
function tokenPath({ HF_TOKEN_PATH, HF_HOME, XDG_CACHE_HOME }: NodeJS.ProcessEnv): string {
  const home = HF_HOME || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface');
  return (HF_TOKEN_PATH || join(home, 'token')).replace(/^~(?=[/\\])/, homedir());
}

function checked(text: string, source: string): string {
  const token = text.trim();
  if (/[^!-~]/.test(token)) throw new ErrandError('setup', `${source} holds a character that no token has.`);
  return token;
}

/** The token that the hub's own clients would send, if any. */
export function hubToken(env = process.env): string | undefined {
  if (env.HF_TOKEN?.trim()) return checked(env.HF_TOKEN, 'HF_TOKEN');
  if (/^(1|on|yes|true)$/i.test(env.HF_HUB_DISABLE_IMPLICIT_TOKEN ?? '')) return undefined;
  const path = tokenPath(env);
  return (existsSync(path) && checked(readText(path), path)) || undefined;
}
