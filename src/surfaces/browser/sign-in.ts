import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import pTimeout from 'p-timeout';
import { z } from 'zod';
import { ErrandError } from '../../core/errors.ts';
import { readText, writeAtomically } from '../../util/files.ts';
import { didYouMean } from '../../util/nearest.ts';
import { ignore, type Session } from './cdp/connection.ts';
import type { Tab } from './tab.ts';

const VERSION = 1;
const MAX_BYTES = 100 * 2 ** 20;
const READ_MS = 2000;
const READ_STORAGE = `JSON.stringify({ origin, local: Object.entries(localStorage), session: Object.entries(sessionStorage) })`;

export const signInSchema = z.object({
  cookies: z.array(
    z.object({
      name: z.string(),
      value: z.string(),
      domain: z.string(),
      path: z.string(),
      expires: z.number(),
      secure: z.boolean(),
      httpOnly: z.boolean(),
      sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
      partitionKey: z.object({ topLevelSite: z.string(), hasCrossSiteAncestor: z.boolean() }).optional(),
    }),
  ),
  /** Each origin's local and session storage. */
  storage: z.record(
    z.string(),
    z.object({ local: z.record(z.string(), z.string()), session: z.record(z.string(), z.string()) }),
  ),
});

export type SignIn = z.infer<typeof signInSchema>;

const folderOf = (home: string): string => join(home, 'sign-ins');

/** Returns the file's path. Only its owner may read it. */
export function writeSignIn(home: string, name: string, signIn: SignIn): string {
  const path = join(folderOf(home), `${name}.json`);
  writeAtomically(path, JSON.stringify({ version: VERSION, ...signInSchema.parse(signIn) }), 0o600);
  return path;
}

export function readSignIn(home: string, name: string): SignIn {
  const folder = folderOf(home);
  const path = join(folder, `${name}.json`);
  const remedy = `Run "errand login URL --as ${name}".`;
  if (!existsSync(path)) {
    const names = existsSync(folder) ? readdirSync(folder).map((file) => file.replace(/\.json$/, '')) : [];
    throw new ErrandError('input', `There is no sign-in named "${name}".${didYouMean(name, names)} ${remedy}`);
  }
  const text = readText(path, MAX_BYTES);
  let stored: { version?: number } | undefined;
  try {
    stored = JSON.parse(text);
  } catch {
    stored = undefined;
  }
  if ((stored?.version ?? 0) > VERSION)
    throw new ErrandError('setup', `${path} is from a newer Errand. Upgrade to use it.`);
  const { data } = signInSchema.safeParse(stored);
  if (!data) throw new ErrandError('setup', `The sign-in ${path} is damaged. ${remedy}`);
  return data;
}

export async function readStorage(tab: Session, storage: SignIn['storage']): Promise<void> {
  const reply = tab.send('Runtime.evaluate', { expression: READ_STORAGE });
  const { result } = await pTimeout(reply, { milliseconds: READ_MS });
  const { origin, local, session } = JSON.parse(result.value);
  if (!origin.startsWith('http')) return;
  if (!local.length && !session.length) delete storage[origin];
  else storage[origin] = { local: Object.fromEntries(local), session: Object.fromEntries(session) };
}

/** Gives a new context a copy of the sign-in, with no request to any of its sites. */
export async function restoreSignIn({ cookies, storage }: SignIn, tab: Tab): Promise<void> {
  const { session } = tab;
  for (const { expires, ...cookie } of cookies) {
    await session
      .send('Network.setCookies', { cookies: [{ ...cookie, ...(expires > 0 && { expires }) }] })
      .catch(ignore);
  }
  const origins = Object.entries(storage);
  if (!origins.length) return;
  for (const [origin, { local, session: perTab }] of origins) {
    await tab.showBlank(`${origin}/`);
    const fill = (store: string, items: object): string =>
      `for (const [key, value] of ${JSON.stringify(Object.entries(items))}) ${store}.setItem(key, value);`;
    await tab.answer(
      session.send('Runtime.evaluate', { expression: fill('localStorage', local) + fill('sessionStorage', perTab) }),
    );
  }
  await tab.showBlank('about:blank');
  await tab.answer(session.send('Page.resetNavigationHistory')).catch(ignore);
}
