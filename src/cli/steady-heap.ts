import { setFlagsFromString } from 'node:v8';

/**
 * For commands that run for hours. Left alone, V8 doubles its space for young objects now and then, and lets old
 * garbage pile up between collections. These commands mostly wait, so they gain nothing by either.
 */
export function keepHeapSteady(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--optimize-for-size');
}
