#!/bin/sh
# Privileged: see privileged.ts, which sets PATH in front.
# $1 is this process's own mount table, and $2 a mount to make read-only, or empty. The rest drops privilege.
set -e
[ -z "$2" ] || mount -n -o remount,bind,ro "$2"
mount -n -a -T "$1"
shift 2
exec "$@"
