import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

const HEADER_BYTES = 24;
const MAX_PAYLOAD = 256 * 1024;
const [STDOUT, STDERR, EXIT] = [1, 2, 3];

function packet(command, arg0, arg1, payload = Buffer.alloc(0)) {
  const header = Buffer.alloc(HEADER_BYTES);
  header.write(command);
  header.writeUInt32LE(arg0, 4);
  header.writeUInt32LE(arg1, 8);
  header.writeUInt32LE(payload.length, 12);
  header.writeInt32LE(~header.readInt32LE(0), 20);
  return Buffer.concat([header, payload]);
}

function shellFrame(kind, data) {
  const header = Buffer.from([kind, 0, 0, 0, 0]);
  header.writeUInt32LE(data.length, 1);
  return Buffer.concat([header, data]);
}

/** Carries one shell's output to the server, with one unacknowledged write at a time. */
function shellStream(socket, local, remote, shell) {
  const queue = [];
  let waiting = false;
  const flush = () => {
    if (waiting || queue.length === 0) return;
    waiting = true;
    socket.write(queue.shift());
  };
  const send = (kind, data) => {
    queue.push(packet('WRTE', local, remote, shellFrame(kind, data)));
    if (kind === EXIT) queue.push(packet('CLSE', local, remote));
    flush();
  };
  shell.stdout.on('data', (data) => send(STDOUT, data));
  shell.stderr.on('data', (data) => send(STDERR, data));
  shell.on('close', (code) => send(EXIT, Buffer.from([code ?? 137])));
  return {
    acknowledge() {
      waiting = false;
      flush();
    },
    hangUp: () => shell.hangUp(),
  };
}

function serve(socket, startShell, { answer, features }) {
  const streams = new Map();
  const handlers = {
    CNXN() {
      if (answer === 'unauthorized') handlers.AUTH();
      const banner = `device::ro.product.name=standin;ro.product.model=Stand_in;ro.product.device=standin;features=${features}`;
      if (answer === 'device') socket.write(packet('CNXN', 0x01000001, MAX_PAYLOAD, Buffer.from(banner)));
    },
    // A signature is met with a new challenge, and the server's public key with silence: the user has not accepted it.
    AUTH: (kind) => kind !== 3 && socket.write(packet('AUTH', 1, 0, randomBytes(20))),
    OPEN(remote, _, payload) {
      const command = /^shell,v2[^:]*:(.*?)\0?$/s.exec(payload.toString())?.[1];
      if (command === undefined) return socket.write(packet('CLSE', 0, remote));
      socket.write(packet('OKAY', remote, remote));
      streams.set(remote, shellStream(socket, remote, remote, startShell(command)));
    },
    OKAY: (remote) => streams.get(remote)?.acknowledge(),
    WRTE: (remote, local) => socket.write(packet('OKAY', local, remote)),
    CLSE(remote) {
      streams.get(remote)?.hangUp();
      streams.delete(remote);
    },
  };
  let pending = Buffer.alloc(0);
  socket.on('data', (data) => {
    pending = Buffer.concat([pending, data]);
    while (pending.length >= HEADER_BYTES && pending.length >= HEADER_BYTES + pending.readUInt32LE(12)) {
      const end = HEADER_BYTES + pending.readUInt32LE(12);
      const handle = handlers[pending.toString('latin1', 0, 4)];
      handle?.(pending.readUInt32LE(4), pending.readUInt32LE(8), pending.subarray(HEADER_BYTES, end));
      pending = pending.subarray(end);
    }
  });
  socket.on('error', () => {});
  socket.on('close', () => {
    for (const stream of streams.values()) stream.hangUp();
  });
}

/** The device's end of the adb protocol, on a loopback port. `answer` is `device`, `unauthorized` or `offline`. */
export async function startAdbDaemon(startShell, { answer = 'device', features = 'shell_v2,cmd' } = {}) {
  const sockets = new Set();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    serve(socket, startShell, { answer, features });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  /** The server dials again by itself. */
  const cutLink = () => {
    for (const socket of sockets) socket.destroy();
    sockets.clear();
  };
  return {
    serial: `127.0.0.1:${server.address().port}`,
    cutLink,
    unplug() {
      server.close();
      cutLink();
    },
  };
}
