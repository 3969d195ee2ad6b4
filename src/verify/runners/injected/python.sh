#!/bin/sh
# Follows shim.sh. Puts the hook back where a command has replaced PYTHONPATH with its own.
# shellcheck disable=SC2154
case :$PYTHONPATH: in
  *":$shim:"*) ;;
  *) export PYTHONPATH="$shim${PYTHONPATH:+:$PYTHONPATH}" ;;
esac
