import { z } from 'zod';
import { ErrandError, errorText } from '../../core/errors.ts';
import { readText } from '../../util/files.ts';
import { strictJson } from '../../util/loose-json.ts';
import { databaseSchema } from './databases/schema.ts';
import { MAX_SIGN_IN_BYTES, type SignIn } from './sign-in.ts';

const cookie = z.object({
  name: z.string(),
  value: z.string(),
  domain: z.string().min(1),
  path: z.string().default('/'),
  expires: z.number().default(-1),
  secure: z.boolean().default(false),
  httpOnly: z.boolean().default(false),
  sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
  partitionKey: z.string().optional(),
  _crHasCrossSiteAncestor: z.boolean().default(true),
});

const origin = z.object({
  origin: z.url({ protocol: /^https?$/ }),
  localStorage: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
  indexedDB: z.array(databaseSchema).default([]),
});

const storageState = z.object({ cookies: z.array(cookie), origins: z.array(origin).default([]) });

function cookieOf({ sameSite, partitionKey, _crHasCrossSiteAncestor, ...rest }: z.infer<typeof cookie>) {
  return {
    ...rest,
    // Firefox and WebKit say "None" where a site said nothing, and Chrome refuses that for a cookie that is not secure.
    ...((sameSite !== 'None' || rest.secure) && { sameSite }),
    ...(partitionKey && {
      partitionKey: { topLevelSite: partitionKey, hasCrossSiteAncestor: _crHasCrossSiteAncestor },
    }),
  };
}

/** Reads the file that Playwright's `storageState()` writes. No error quotes it, as it holds credentials. */
export function importSignIn(path: string): SignIn {
  const refusal = (reason: string) => new ErrandError('input', `${path} is not a Playwright storageState: ${reason}.`);
  const text = readText(path, MAX_SIGN_IN_BYTES);
  let json: unknown;
  try {
    json = JSON.parse(strictJson(text));
  } catch (error) {
    const [, position] = /at position (\d+)/.exec(errorText(error)) ?? [];
    throw refusal(`it is not JSON${position ? ` in line ${text.slice(0, Number(position)).split('\n').length}` : ''}`);
  }
  const { data, error } = storageState.safeParse(json);
  if (!data) throw refusal(`${error.issues[0]?.path.join('.') || 'its content'}: ${error.issues[0]?.message}`);
  const signIn: SignIn = { cookies: data.cookies.map(cookieOf), storage: {} };
  for (const { origin, localStorage, indexedDB } of data.origins) {
    if (localStorage.length + indexedDB.length === 0) continue;
    const local = Object.fromEntries(localStorage.map(({ name, value }) => [name, value]));
    signIn.storage[new URL(origin).origin] = { local, session: {}, databases: indexedDB };
  }
  const isLive = ({ expires }: { expires: number }) => expires <= 0 || expires * 1000 > Date.now();
  if (signIn.cookies.some(isLive) || Object.keys(signIn.storage).length > 0) return signIn;
  const fault = signIn.cookies.length > 0 ? 'All its cookies have expired' : 'It holds no cookies and no storage';
  throw new ErrandError('input', `${path} holds no sign-in. ${fault}.`);
}
