import { setFlagsFromString } from 'node:v8';

/**
 * For commands that run for hours. V8 doubles its space for young objects now and then, whatever is in use, and
 * never gives it back; these commands mostly wait, so they gain nothing by it.
 */
export const keepHeapSteady = (): void => setFlagsFromString('--semi-space-growth-factor=1');
