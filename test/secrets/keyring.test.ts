import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';

const VALUE = 'Zebra-81-quilt';

/** A bus that starts no service by itself, so the only keyring on it is the test's own. */
const busConfig = (socket) => `<busconfig><type>session</type><listen>unix:path=${socket}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`;

function start(program, args, env) {
  const child = spawn(program, args, { env: { PATH: process.env.PATH, ...env } });
  onTestFinished(() => void child.kill());
  return child;
}

test.runIf(process.platform === 'linux')(
  'the keyring holds the value if there is one, and the file if not',
  async () => {
    const folder = tempDir();
    const socket = join(folder, 'bus');
    const config = join(tempDir({ config: busConfig(socket) }), 'config');
    await once(start('dbus-daemon', [`--config-file=${config}`, '--print-address']).stdout, 'data');
    const env = { ERRAND_HOME: folder, DBUS_SESSION_BUS_ADDRESS: `unix:path=${socket}` };
    const set = async () => (await errand(['secrets', 'set', 'PW'], { env, input: VALUE })).stdout;
    const file = () => readFileSync(join(folder, 'secrets.json'), 'utf8');
    expect(await set()).toContain('for your account only');
    expect(file()).toContain(VALUE);

    const own = { ...env, HOME: folder, XDG_RUNTIME_DIR: folder };
    const keyring = start('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], own);
    keyring.stdin.end('unlock');
    await expect.poll(set, { timeout: 40_000, interval: 300 }).toContain('in the system keyring');
    expect(file()).not.toContain(VALUE);

    const site = await serveSite({ '/': `<p>Yours is ${VALUE}` });
    onTestFinished(site.close);
    expect((await errand(['observe', '--url', site.origin], { env })).stdout).toContain('Yours is [secret:PW]');
    expect((await errand(['secrets', 'remove', 'PW'], { env })).code).toBe(0);
  },
);
