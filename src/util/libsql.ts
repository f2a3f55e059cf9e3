import type Libsql from 'libsql';
import { ErrandError, errorCode } from '../core/errors.ts';
import { requireModule } from './require-module.ts';

export function loadLibsql(): typeof Libsql {
  try {
    return requireModule('libsql');
  } catch (error) {
    const cause = `Errand needs libSQL, which did not load on ${process.platform}-${process.arch} (${errorCode(error)}).`;
    const advice = 'Install Errand again without --omit=optional. On Windows on ARM, try the x64 build of Node.js.';
    throw new ErrandError('setup', `${cause} ${advice}`);
  }
}
