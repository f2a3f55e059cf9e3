import { join } from 'node:path';
import type { ErrorKind } from '../../core/errors.ts';

export const VERSION = 1;
export const DEFAULT_NAME = 'default';
/** A host that is at work says so this often, so that a caller can tell it from one that hangs. */
export const HEARTBEAT_MS = 2000;

/** How a host is reached. Only its owner can read this file, and the host answers nobody who lacks the token. */
export interface Address {
  version: number;
  pid: number;
  socket: string;
  token: string;
}

export type Request =
  | { command: 'open'; url?: string | undefined; settings?: string | undefined }
  | { command: 'act'; calls: string; whole?: boolean | undefined }
  | { command: 'observe'; id?: number | undefined; json?: boolean | undefined }
  | { command: 'screenshot' }
  | { command: 'close' };

/** One request gets any number of notices and heartbeats, and then an answer or a fault, each as a line of JSON. */
export interface Answer {
  text: string;
  outcome: 'done' | 'failed' | 'needsUser';
  /** A PNG in base 64. */
  picture?: string | undefined;
}

export type Line = { notice?: string } | { answer: Answer } | { fault: { kind: ErrorKind; message: string } };

export const addressFile = (home: string, name: string): string => join(home, 'workspaces', `${name}.json`);
