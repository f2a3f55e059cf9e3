import { spawn } from 'node:child_process';
import pTimeout from 'p-timeout';
import { ErrandError } from '../../core/errors.ts';
import type { SettingOptions } from '../../runtime/options.ts';
import { packagePath } from '../../util/package-root.ts';
import type { Line } from './protocol.ts';

const START_MS = 180_000;

export interface HostOrder {
  name: string;
  options: SettingOptions;
  idleSeconds: number;
}

/** What a host tells the command that started it. `taken`: another host has that name. */
export type HostReport = Line | { state: 'ready' | 'taken' };

/** Starts the process that holds a workspace, and waits until it can be called. */
export async function startHost(order: HostOrder, notice: (text: string) => void): Promise<'ready' | 'taken'> {
  // The order goes through a pipe, as any user could read a password among a process's arguments.
  const host = spawn(process.execPath, [packagePath('dist', 'workspace-host.child.js')], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const started = new Promise<'ready' | 'taken'>((resolve, reject) => {
    host.on('message', (report: HostReport) => {
      if ('state' in report) resolve(report.state);
      else if ('fault' in report) reject(new ErrandError(report.fault.kind, report.fault.message));
      else if ('notice' in report && report.notice) notice(report.notice);
    });
    host
      .on('error', reject)
      .on('disconnect', () => reject(new ErrandError('surface', 'The workspace ended as it opened.')));
    host.send(order);
  });
  const message = new ErrandError('surface', `The workspace did not open within ${START_MS / 1000} s.`);
  try {
    return await pTimeout(started, { milliseconds: START_MS, message });
  } finally {
    // A host that is not ready by now takes this as the word to end.
    if (host.connected) host.disconnect();
    host.unref();
  }
}
