import { execFileSync } from 'node:child_process';

/** The processes whose command line names `folder`: for a test's own TMPDIR, those of the browser that it started. */
export function processesUsing(folder) {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8', maxBuffer: 2 ** 26 }).split(
    '\n',
  );
  return lines.filter((line) => line.includes(folder)).map((line) => ({ pid: Number.parseInt(line, 10), line }));
}
