#!/bin/sh
# Follows shim.sh. Mix is an Elixir script, so Elixir can load $hook before it. Any task may be an alias that runs tests.
# shellcheck disable=SC2154
script=$(command -v mix)
# A version manager has a shell script in its place.
for manager in asdf mise; do
  case $script in *"$manager"/shims/mix) script=$("$manager" which mix 2>/dev/null) || exec mix "$@" ;; esac
done
read -r first <"$script"
case $first in '#!'*elixir) exec elixir -r "$hook" "$script" "$@" ;; esac
