import { defineConfig } from 'vitest/config';

const project = (name, options) => ({
  test: { name, testTimeout: 60_000, hookTimeout: 60_000, setupFiles: 'test/support/setup.ts', ...options },
});

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      project('main', { include: ['test/**/*.test.ts'], exclude: ['**/*.inference.test.ts'] }),
      // Inference takes every core, so these files run alone, after the rest.
      project('inference', {
        include: ['test/**/*.inference.test.ts'],
        fileParallelism: false,
        sequence: { groupOrder: 1 },
        testTimeout: 600_000,
        hookTimeout: 600_000,
      }),
      project('soak', {
        include: ['test/**/*.soak.ts'],
        fileParallelism: false,
        sequence: { groupOrder: 2 },
        testTimeout: 900_000,
      }),
    ],
  },
});
