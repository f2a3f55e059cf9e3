#!/bin/sh
# Usage: with-database.sh ROOT PROGRAM [ARGUMENT…]
# Starts the MariaDB unpacked in ROOT, on a socket in $SITE_DATA and on no port, and then becomes PROGRAM.
set -eu
root=$1 database=$SITE_DATA/database
shift

# MyISAM, since InnoDB's files would be 100 MB to copy for each task.
LD_LIBRARY_PATH=$(dirname "$root"/usr/lib/*/libaio.so.1) "$root/usr/sbin/mariadbd" --no-defaults --user="$(id -un)" \
  --basedir="$root/usr" --datadir="$database" --socket="$database/socket" --skip-networking --skip-grant-tables \
  --skip-innodb --default-storage-engine=MyISAM --character-set-server=utf8mb4 &
until [ -S "$database/socket" ]; do
  kill -0 $!
  sleep 0.1
done
exec "$@"
