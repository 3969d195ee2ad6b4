#!/bin/sh
# Follows shim.sh. Puts the hook, which is $option, back where a command has replaced RUBYOPT with its own.
# shellcheck disable=SC2154
case " $RUBYOPT " in
  *" $option "*) ;;
  *) export RUBYOPT="$RUBYOPT $option" ;;
esac
