import { errorText } from '../../../core/errors.ts';
import type { Service } from './xa11y-service.ts';

// A native call that hangs would keep an ordinary exit from finishing.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

process.on('message', async ({ serial, method, args }: { serial: number; method: keyof Service; args: unknown[] }) => {
  try {
    const { service } = await import('./xa11y-service.ts');
    process.send?.({ serial, value: await Reflect.apply(service[method], service, args) });
  } catch (error) {
    process.send?.({ serial, fault: errorText(error) });
  }
});
