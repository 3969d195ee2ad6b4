#!/bin/sh
# Runs its arguments, then prints $patchbay_notice if they left a process running. process-tree.ts sets that in front.
"$@"; status=$?
isAlone() { set -- /proc/[0-9]*; [ $# -le 2 ]; }
# A helper that ends by itself gets a moment to do so.
isAlone || { sleep 0.3; isAlone; } || printf '\n%s\n' "${patchbay_notice:?}"
exit $status
