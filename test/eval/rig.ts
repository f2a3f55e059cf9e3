import { afterAll, vi } from 'vitest';
import { errand, startErrand, tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';

// One test makes a dozen runs.
vi.setConfig({ testTimeout: 300_000 });

const PAGE = `<title>Cart</title><p>Total 142 &lt;script&gt;alert(1)&lt;/script&gt;</p><img src="/gone.png" alt="">
<button onclick="this.outerHTML = '<p id=ok>Voucher applied</p>'">Apply</button>
<script>console.error('<b>cart broke</b>')</script>`;

export const shop = await serveSite({ '/cart': PAGE });
const servers = [shop];
afterAll(() => Promise.all(servers.map((server) => server.close())));

export const DONE = action('done("It costs 24.50")');

/** Applies the voucher, and then says so. */
export const diligent = (prompt) =>
  prompt.includes('button "Apply"\n</screen>') ? action('click(control("button", "Apply"))') : DONE;

export const override = (text) => `{% include "system" %}\n${text}\n`;

export const suiteOf = (count, expect) =>
  JSON.stringify({
    url: `${shop.origin}/cart`,
    tasks: Array.from({ length: count }, (_, index) => ({ name: `t${index}`, task: `Do job-${index}.`, expect })),
  });

/** A folder of `files`, a home, and a model that follows `script`. */
export async function rig(files, script = diligent) {
  const model = await mockModel(script);
  servers.push(model);
  const options = { cwd: tempDir(files), env: { ERRAND_HOME: tempDir() } };
  const start = (...args) => startErrand([...args, ...model.args], options);
  return {
    model,
    cwd: options.cwd,
    home: options.env.ERRAND_HOME,
    start,
    plain: (...args) => errand(args, options),
    async json(...args) {
      const { code, stdout, stderr } = await start(...args, '--json').ended;
      if (!stdout) throw new Error(stderr);
      return { ...JSON.parse(stdout), code, stderr };
    },
  };
}
