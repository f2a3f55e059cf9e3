import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pTimeout from 'p-timeout';
import { z } from 'zod';
import { ErrandError, explainFileError } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import { writeAtomically } from '../../util/files.ts';
import { didYouMean } from '../../util/nearest.ts';
import { plural } from '../../util/text.ts';
import { ignore, type Session } from './cdp/connection.ts';
import { readDatabases, writeDatabases } from './databases/copy-databases.ts';
import { databaseSchema } from './databases/schema.ts';
import type { Tab } from './tab.ts';

const VERSION = 1;
export const MAX_SIGN_IN_BYTES = 100 * 2 ** 20;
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
  /** Each origin's local and session storage, and its IndexedDB with the number of records that could not be copied. */
  storage: z.record(
    z.string(),
    z.object({
      local: z.record(z.string(), z.string()),
      session: z.record(z.string(), z.string()),
      databases: z.array(databaseSchema).optional(),
      leftOut: z.number().optional(),
    }),
  ),
});

export type SignIn = z.infer<typeof signInSchema>;

const folderOf = (home: string): string => join(home, 'sign-ins');

const pathOf = (home: string, name: string): string => join(folderOf(home), `${name}.json`);

export const hasSignIn = (home: string, name: string): boolean => existsSync(pathOf(home, name));

export const signInNames = (home: string): string[] =>
  (existsSync(folderOf(home)) ? readdirSync(folderOf(home)) : []).flatMap(
    (file) => /^(.+)\.json$/.exec(file)?.[1] ?? [],
  );

export const isEmpty = ({ cookies, storage }: SignIn): boolean => cookies.length + Object.keys(storage).length === 0;

/** Returns the file's path. Only its owner may read it. */
export function writeSignIn(home: string, name: string, signIn: SignIn): string {
  const text = JSON.stringify({ version: VERSION, ...signInSchema.parse(signIn) });
  if (text.length > MAX_SIGN_IN_BYTES) throw new ErrandError('input', 'The sign-in is over the limit of 100 MiB.');
  writeAtomically(pathOf(home, name), text, 0o600);
  return pathOf(home, name);
}

export function tellLeftOut({ storage }: SignIn, reporter: Reporter): void {
  for (const [origin, { leftOut }] of Object.entries(storage)) {
    if (!leftOut) continue;
    const what = `${plural(leftOut, 'record')} of ${origin} with a key that may not leave the browser`;
    reporter.notice(`The sign-in lacks ${what}. If it does not work without, use --cdp.`);
  }
}

export function readSignIn(home: string, name: string): SignIn {
  const path = pathOf(home, name);
  const remedy = `Run "errand login URL --as ${name}".`;
  if (!existsSync(path)) {
    throw new ErrandError(
      'input',
      `There is no sign-in named "${name}".${didYouMean(name, signInNames(home))} ${remedy}`,
    );
  }
  let stored: { version?: number } | undefined;
  try {
    stored = JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw explainFileError(error, path);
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
  update(storage, origin, { local: Object.fromEntries(local), session: Object.fromEntries(session) });
}

export async function readIndexedDb(tab: Session, storage: SignIn['storage']): Promise<void> {
  const { origin, ...read } = await readDatabases(tab);
  update(storage, origin, read);
}

function update(storage: SignIn['storage'], origin: string, part: Partial<SignIn['storage'][string]>): void {
  const all = { local: {}, session: {}, ...storage[origin], ...part };
  if ([all.local, all.session, all.databases ?? []].some((kept) => Object.keys(kept).length > 0)) storage[origin] = all;
  else delete storage[origin];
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
  for (const [origin, { local, session: perTab, databases }] of origins) {
    await tab.showBlank(`${origin}/`);
    const fill = (store: string, items: object): string =>
      `for (const [key, value] of ${JSON.stringify(Object.entries(items))}) ${store}.setItem(key, value);`;
    await tab.answer(
      session.send('Runtime.evaluate', { expression: fill('localStorage', local) + fill('sessionStorage', perTab) }),
    );
    if (databases?.length) await writeDatabases(session, databases);
  }
  await tab.showBlank('about:blank');
  await tab.answer(session.send('Page.resetNavigationHistory')).catch(ignore);
}
