import type { ServerAddress } from './adb/server-address.ts';

export const explainLock = (serial: string): string =>
  `The Android device ${serial} is locked. Unlock it; "Stay awake" in its Developer options keeps it that way while it is plugged in.`;

export const explainNoServer = ({ text }: ServerAddress): string =>
  `No adb server is listening at ${text}. Start one there (\`adb -a start-server\` on another machine), or check ADB_SERVER_SOCKET.`;
