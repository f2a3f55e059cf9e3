import { ErrandError } from '../core/errors.ts';

export const HOSTED_MODEL_SECONDS = 180;
/** For a model that may be running on a laptop's CPU. */
export const SLOW_MODEL_SECONDS = 900;

export const noAnswer = (seconds: number): Error => new Error(`no answer within ${seconds} s`);

export const lateReply = (model: string, seconds: number): Error =>
  new ErrandError(
    'model',
    `${model} did not finish its reply within ${seconds} s. Try again, or raise --model-timeout.`,
  );
