#!/bin/sh
# How every shim begins. shim.ts sets these in front, and adds the runner's own script and a last `exec` after it:
#   program           the real program's name
#   shim              this file's folder
#   patchbay_in_test  not empty if a test started the program
# shellcheck disable=SC2154
PATH=:$PATH:
while :; do case $PATH in *":$shim:"*) PATH=${PATH%%":$shim:"*}:${PATH#*":$shim:"} ;; *) break ;; esac; done
PATH=${PATH#:}; PATH=${PATH%:}
[ -z "$patchbay_in_test" ] && [ -w "$shim" ] || exec "$program" "$@"

# claimLog "$@": claims the next free `N.log` as $log. With `set -C`, two processes cannot claim the same.
claimLog() {
  n=0
  until log=$shim/$n.log; (set -C; : >"$log") 2>/dev/null; do
    n=$((n + 1)); [ $n -lt 1000 ] || exec "$program" "$@"
  done
}
