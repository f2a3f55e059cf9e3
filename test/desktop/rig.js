import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const INSTALLED = ['mousepad', 'featherpad', 'gnome-calculator', 'libreoffice', 'thunar'];
const OWN = { 'gtk-form': 'Order Form', 'qt-form': 'Qt Order Form', 'qt-canvas': 'Board' };

// The calculator downloads exchange rates when it starts.
const offline =
  [
    ['unshare', '-n'],
    ['unshare', '-cn'],
  ].find(([command, flag]) => spawnSync(command, [flag, 'true']).status === 0) ?? [];

export async function until(check, what, ms = 30_000) {
  for (const end = Date.now() + ms; Date.now() < end; await sleep(50)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

async function firstLine(child, stream) {
  const failed = once(child, 'exit').then(() => {
    throw new Error(`${child.spawnargs.join(' ')} ended. Install the packages in .ci/packages.`);
  });
  return String(await Promise.race([once(stream, 'data'), failed])).trim();
}

function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** LibreOffice's command is a launcher, whose child does the work. */
function withChildren(pid) {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return [pid, ...children.map(Number).flatMap(withChildren)];
  } catch {
    return [pid];
  }
}

function hasEnded(pid) {
  try {
    return readFileSync(`/proc/${pid}/status`, 'utf8').includes('(zombie)');
  } catch {
    return true;
  }
}

/** Puts a wrapper for each program on the PATH, which notes its process id and cuts it off from the network. */
function installPrograms(root) {
  const wrap = (name, command) =>
    writeFileSync(
      join(root, 'bin', name),
      `#!/bin/sh\necho $$ >> "${root}/pids"\nexec ${offline.join(' ')} ${command} "$@"\n`,
      { mode: 0o755 },
    );
  for (const name of INSTALLED) wrap(name, `/usr/bin/${name}`);
  for (const [name, title] of Object.entries(OWN)) {
    wrap(name, `/usr/bin/python3 "${fileURLToPath(new URL(`programs/${name}.py`, import.meta.url))}"`);
    writeFileSync(
      join(root, 'home/.local/share/applications', `${name}.desktop`),
      `[Desktop Entry]\nType=Application\nName=${title}\nExec=${name} %F\n`,
    );
  }
}

/** Sets LibreOffice up as it is after its first days: with no tip, welcome bar or offer to recover files. */
function settleOffice(home) {
  const settings = [
    ['Office.Common/Misc', 'ShowTipOfTheDay', false],
    ['Office.Common/Misc', 'FirstRun', false],
    ['Office.Common/Misc', 'UseLocking', false],
    ['Office.Recovery/RecoveryInfo', 'Enabled', false],
    ['Setup/Product', 'ooSetupLastVersion', '99.0'],
  ].map(
    ([path, name, value]) =>
      `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}"><value>${value}</value></prop></item>`,
  );
  const folder = join(home, '.config/libreoffice/4/user');
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'registrymodifications.xcu'),
    `<oor:items xmlns:oor="http://openoffice.org/2001/registry">${settings.join('')}</oor:items>`,
  );
}

/** A desktop of its own: Xvfb, a session bus, a window manager and an empty home folder. */
export async function startRig({ size = '1280x800' } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'errand-desktop-'));
  const home = join(root, 'home');
  for (const folder of ['bin', 'run', 'home/.local/share/applications']) {
    mkdirSync(join(root, folder), { recursive: true, mode: 0o700 });
  }
  writeFileSync(join(root, 'pids'), '');
  installPrograms(root);
  settleOffice(home);
  const env = {
    PATH: `${join(root, 'bin')}:${process.env.PATH}`,
    HOME: home,
    XDG_RUNTIME_DIR: join(root, 'run'),
    XDG_DATA_HOME: join(home, '.local/share'),
    XDG_CONFIG_HOME: join(home, '.config'),
    XDG_CACHE_HOME: join(home, '.cache'),
    XDG_DATA_DIRS: '/usr/share',
    XDG_SESSION_TYPE: 'x11',
    WAYLAND_DISPLAY: undefined,
    AT_SPI_BUS_ADDRESS: undefined,
    LANG: 'C.UTF-8',
    LC_ALL: 'C.UTF-8',
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
    GSETTINGS_BACKEND: 'memory',
    GSK_RENDERER: 'cairo',
    SAL_USE_VCLPLUGIN: 'gtk3',
  };
  const services = [];
  const serve = ([command, ...args], stdio) => {
    const child = spawn(command, args, { env, stdio, detached: true });
    services.push(child);
    return child;
  };
  const piped = ['ignore', 'pipe', 'ignore'];
  const display = serve(
    ['Xvfb', '-displayfd', '1', '-nolisten', 'tcp', '-noreset', '-screen', '0', `${size}x24`],
    piped,
  );
  env.DISPLAY = `:${await firstLine(display, display.stdout)}`;
  const address = `--address=unix:path=${join(root, 'run/bus')}`;
  const bus = serve([...offline, 'dbus-daemon', '--session', '--nofork', '--print-address', address], piped);
  env.DBUS_SESSION_BUS_ADDRESS = await firstLine(bus, bus.stdout);
  const manager = serve(['openbox', '--sm-disable', '--startup', 'echo ready'], piped);
  await firstLine(manager, manager.stdout);

  const pids = () => readFileSync(join(root, 'pids'), 'utf8').split('\n').filter(Boolean).map(Number);
  async function endPrograms() {
    const running = pids().flatMap(withChildren);
    running.forEach(kill);
    await until(() => running.every(hasEnded), 'the programs to end');
    writeFileSync(join(root, 'pids'), '');
  }
  return {
    env,
    home,
    pids,
    endPrograms,
    launch: (name, args = [], extra = {}) =>
      spawn(name, args, { env: { ...env, ...extra }, cwd: home, stdio: 'ignore' }),
    async stop() {
      await endPrograms();
      const running = services.filter((child) => child.exitCode === null && child.signalCode === null);
      // Each leads a process group, which for the bus holds the services that it started.
      for (const child of running) process.kill(-child.pid);
      await Promise.all(running.map((child) => once(child, 'exit')));
      rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
