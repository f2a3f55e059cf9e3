import type { SdkModel } from '../../core/model.ts';
import type { Connection, Provider } from './provider.ts';

/** The transport of a provider that has an AI SDK package. `create` imports that package. */
export const overSdk =
  (create: (connection: Connection) => Promise<SdkModel>): Provider['transport'] =>
  async (connection, options) =>
    (await import('./sdk-transport.ts')).sdkTransport(await create(connection), connection, options);
