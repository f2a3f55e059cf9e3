#!/bin/sh
# Every tool starts the browser through this file, so all get one program, and none of it reaches beyond loopback.
[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
exec "${ERRAND_BENCH_BROWSER:-chromium}" --disable-background-networking --disable-component-update --disable-sync \
  --disable-quic --no-first-run --disable-gpu --hide-scrollbars \
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost' "$@"
