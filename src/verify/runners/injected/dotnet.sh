#!/bin/sh
# Follows shim.sh. A logger on the command line overrides the one in VSTestLogger, so $logger is then added beside it.
# It is not added otherwise, since the newer testing platform refuses the option.
# shellcheck disable=SC2154
[ "$1" = test ] || exec dotnet "$@"
for word; do
  case $word in
    --) break ;;
    -l | -l[:=]* | --logger | --logger[:=]*) shift; exec dotnet test --logger "$logger" "$@" ;;
  esac
done
