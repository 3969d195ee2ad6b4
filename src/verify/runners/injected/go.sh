#!/bin/sh
# Adds -v to `go test` alone, and copies its output to a log, after a line for its arguments and one for each module.
# GOFLAGS would hide what `go env -w` stored, and reach every `go` that a test or a Makefile starts.
# It follows shim.sh, which has claimLog and $log.
# shellcheck disable=SC2154
folder=.
if [ "$1" = -C ] && [ "$3" = test ]; then folder=$2; skip=3
elif [ "$1" = test ] && [ "$2" = -C ] && [ $# -gt 2 ]; then folder=$3; skip=3
elif [ "$1" = test ]; then skip=1
else exec go "$@"; fi
for word; do case $word in -c | -n | -h | -C=* | -list | -list=* | -bench | -bench=*) exec go "$@" ;; esac; done
claimLog "$@"
shift "$skip"
{ printf '%s\n' "arguments $*"; (cd "$folder" && go list -m -f 'module {{.Path}} {{.Dir}}'); echo; } >"$log" 2>/dev/null
if [ "$folder" = . ]; then set -- test -v "$@"; else set -- test -C "$folder" -v "$@"; fi
export PATCHBAY_IN_TEST=1
{ status=$({ { go "$@" 3>&- 4>&-; echo $? >&4; } | tee -a "$log" >&3; } 4>&1); } 3>&1
[ -n "$status" ] || status=1
exit "$status"
