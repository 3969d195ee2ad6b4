#!/bin/sh
# Drops -q, which hides the names. Afterwards it logs the workspace's root and, for each executable, rustc's list of its
# sources: Cargo's own output does not say which package a `tests/it.rs` belongs to.
# It follows shim.sh, which has claimLog and $log. It acts only on one of $subcommands.
# shellcheck disable=SC2154
for word; do case $word in +* | -*) ;; *) break ;; esac; done
case " $subcommands " in *" $word "*) ;; *) exec cargo "$@" ;; esac
claimLog "$@"
toolchain='' manifest='' target='' previous=''
for word; do
  shift
  case $previous=$word in
    =+*) toolchain=$word ;;
    --manifest-path=* | *=--manifest-path=*) manifest=${word#--manifest-path=} ;;
    --target-dir=* | *=--target-dir=*) target=${word#--target-dir=} ;;
  esac
  previous=$word
  case $word in -q | --quiet) ;; *) set -- "$@" "$word" ;; esac
done
PATCHBAY_IN_TEST=1 CARGO_TERM_QUIET=false NEXTEST_STATUS_LEVEL=skip cargo "$@"
status=$?
{
  # shellcheck disable=SC2086 # Quoted, an empty $toolchain would be an argument.
  metadata=$(cargo $toolchain metadata --no-deps --offline --format-version 1 ${manifest:+--manifest-path "$manifest"})
  field() { printf '%s\n' "$metadata" | sed -n 's/.*"'"$1"'":"\([^"]*\)".*/\1/p'; }
  printf '%s\n' "$(field workspace_root)"
  [ -n "$target" ] || target=$(field build_directory)
  [ -n "$target" ] || target=$(field target_directory)
  # Newer versions of Cargo give each unit a folder of its own: build/PACKAGE/HASH/out.
  for list in "$target"/*/deps/*.d "$target"/*/*/deps/*.d "$target"/*/examples/*.d \
    "$target"/*/build/*/*/out/*.d "$target"/*/*/build/*/*/out/*.d; do
    [ -x "${list%.d}" ] && read -r line <"$list" && printf '%s\n' "$line"
  done
} >"$log" 2>/dev/null
exit $status
