import type Libsql from 'libsql';
import { ErrandError, errorCode } from '../core/errors.ts';
import { requireModule } from './require-module.ts';

export function loadLibsql(): typeof Libsql {
  try {
    return requireModule('libsql');
  } catch (error) {
    const advice = 'Reinstall Errand with its optional dependencies, on a platform that libSQL supports.';
    throw new ErrandError('setup', `libSQL cannot start on this machine (${errorCode(error)}). ${advice}`);
  }
}
