import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';

export async function hashFile(path: string, kind: 'sha256' | 'git', signal?: AbortSignal): Promise<string> {
  const hash = kind === 'git' ? createHash('sha1').update(`blob ${statSync(path).size}\0`) : createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 22, signal })) hash.update(chunk);
  return hash.digest('hex');
}
