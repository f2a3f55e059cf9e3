import { startAdbDaemon } from './adb-daemon.ts';
import { deviceShell } from './device-shell.ts';
import { PROGRAMS } from './programs.ts';
import { System } from './system.ts';

/** A stand-in Android device. It proves transport, quoting and parsing, and nothing about Android itself. */
export async function startStandIn(options) {
  const shell = deviceShell(Object.keys(PROGRAMS), async (name, args) => {
    const { system } = device;
    system.log.push([name, ...args]);
    return (await system.faults[name]?.(args)) ?? PROGRAMS[name](system, args);
  });
  const daemon = await startAdbDaemon(shell.start, options);
  const device = {
    ...daemon,
    temp: shell.temp,
    system: new System(),
    /** Back to the home screen, with its first data and no faults. */
    reset() {
      device.system = new System();
      return device.system;
    },
    /** The arguments of each run of a program. */
    runsOf: (program) => device.system.log.filter(([name]) => name === program).map(([, ...args]) => args),
    stop() {
      daemon.unplug();
      shell.remove();
    },
  };
  return device;
}
