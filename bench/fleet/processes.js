// Memory and processor time of a process and its descendants, from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';

const MS_A_TICK = 10;

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // It has ended since it was listed.
    return '';
  }
}

const statOf = (pid) => read(pid, 'stat').split(') ').at(-1).split(' ').map(Number);

export const commandOf = (pid) => read(pid, 'cmdline');

export function descendants(root) {
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ pid: Number(name), parent: statOf(name)[1] }));
  const below = (parent) => all.filter((one) => one.parent === parent).flatMap(({ pid }) => [pid, ...below(pid)]);
  return below(root);
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Their share of anonymous and shared memory. Mapped program files are left out, as a machine holds them once. */
export const megabytes = (pids) =>
  sum(
    pids
      .flatMap((pid) => [...read(pid, 'smaps_rollup').matchAll(/^Pss_(?:Anon|Shmem): +(\d+)/gm)])
      .map(([, kB]) => kB / 1000),
  );

/** With that of descendants which have ended. */
export const cpuMs = (root) =>
  sum([root, ...descendants(root)].flatMap((pid) => statOf(pid).slice(11, 15))) * MS_A_TICK;
