import { Option } from 'commander';
import { checkName } from './call-host.ts';

export const nameOption = (): Option =>
  new Option('--name <NAME>', 'which of several open workspaces to use').argParser(checkName);
