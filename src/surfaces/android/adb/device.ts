import { buffer, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { AdbFeature, AdbShellProtocolProcessImpl } from '@yume-chan/adb';
import { TimeoutError } from 'p-timeout';
import { ErrandError, errorText } from '../../../core/errors.ts';
import { poll } from '../../common/poll.ts';
import { fault } from '../faults.ts';
import { type ListedDevice, listDevices, withServer } from './adb-server.ts';
import type { ServerAddress } from './server-address.ts';

const COMMAND_MS = 15_000;
const RECONNECT_MS = 3000;
const POLL_MS = 250;

export interface Output {
  bytes: Buffer;
  stdout: string;
  stderr: string;
  code: number;
}

/** A device's shell. Commands go by serial, so a device that drops off and comes back is still the same one. */
export class Device {
  readonly serial: string;
  readonly #address: ServerAddress;

  constructor(address: ServerAddress, serial: string) {
    this.#address = address;
    this.serial = serial;
  }

  /** Without the second shell protocol, output that was cut short cannot be told from the whole. */
  async requireShellProtocol(): Promise<void> {
    const { features } = await withServer(this.#address, { deadlineMs: COMMAND_MS }, (client) =>
      client.getDeviceFeatures({ serial: this.serial }),
    ).catch((cause) => {
      throw new ErrandError(
        'setup',
        `adb cannot reach the Android device ${this.serial} (${errorText(cause)}). Plug it in again, and check that adb is version 29 or newer.`,
        { cause },
      );
    });
    if (!features.includes(AdbFeature.ShellV2)) {
      throw new ErrandError('setup', `The device ${this.serial} is too old. Errand needs Android 7 or newer.`);
    }
  }

  /** Runs a command that changes nothing, so it is simply repeated after a break in the link. */
  async query(command: string, signal?: AbortSignal): Promise<Output> {
    return (await this.#attempt(command, signal)) ?? this.send(command, signal);
  }

  /** Runs a command at most once. */
  async send(command: string, signal?: AbortSignal): Promise<Output> {
    const output = await this.#attempt(command, signal);
    if (!output) throw fault('link-broke');
    return output;
  }

  /** Undefined if the link broke and is back. */
  async #attempt(command: string, signal?: AbortSignal): Promise<Output | undefined> {
    try {
      return await withServer(this.#address, { deadlineMs: COMMAND_MS, signal }, async (client) => {
        const socket = await client.createDeviceConnection({ serial: this.serial }, `shell,v2,raw:${command}`);
        const shell = new AdbShellProtocolProcessImpl(socket);
        const [bytes, stderr, code] = await Promise.all([buffer(shell.stdout), text(shell.stderr), shell.exited]);
        return { bytes, stdout: bytes.toString(), stderr, code };
      });
    } catch (error) {
      signal?.throwIfAborted();
      await this.#awaitReturn(error, signal);
      if (!(error instanceof TimeoutError)) return undefined;
      throw fault('no-answer', { seconds: COMMAND_MS / 1000 });
    }
  }

  async #awaitReturn(cause: unknown, signal?: AbortSignal): Promise<void> {
    let devices: ListedDevice[] | undefined;
    const isBack = async () => {
      devices = await listDevices(this.#address).catch(() => undefined);
      return devices?.some(({ serial, state }) => serial === this.serial && state === 'device');
    };
    // The server takes a moment to notice that a device has gone.
    await sleep(POLL_MS, undefined, { signal });
    if (await poll(isBack, { ms: RECONNECT_MS, everyMs: POLL_MS, signal })) return;
    const text = devices
      ? `The Android device ${this.serial} was disconnected. Check its cable or Wi-Fi until \`adb devices\` lists it, then try again.`
      : `The adb server at ${this.#address.text} has stopped, so the Android device ${this.serial} is disconnected. Run \`adb start-server\` and try again.`;
    throw new ErrandError('surface', text, { cause });
  }
}
