#!/bin/sh
# Stands in for `node`, to put the preload back where a command has replaced NODE_OPTIONS with its own.
bin=$(dirname "$0")
option="--require \"$(dirname "$bin")/preload.cjs\""
case $NODE_OPTIONS in *"$option"*) ;; *) export NODE_OPTIONS="$NODE_OPTIONS $option" ;; esac
set -f
IFS=:
for folder in $PATH; do
  [ "$folder" != "$bin" ] && [ -f "$folder/node" ] && [ -x "$folder/node" ] && exec "$folder/node" "$@"
done
echo "sh: node: not found" >&2
exit 127
