#!/bin/sh
# Privileged: see privileged.ts.
# $1 and $2 are the sandbox's folders, and the rest is the holder. It removes them even if the harness was killed,
# and has the privilege to remove what the kernel made there.
folder=$1 layers=$2
shift 2
"$@"
exec rm -rf -- "$folder" "$layers"
