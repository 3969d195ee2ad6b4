#!/bin/sh
# Unprivileged. The command comes on its input, so that no value shows in `ps` or in sudo's log.
# shellcheck disable=SC2034 # The command is one line, and has $newline where it needs a line break.
IFS= read -r command; newline='
'; (eval "$command"); exit $?
