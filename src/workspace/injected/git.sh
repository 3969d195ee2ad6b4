#!/bin/sh
# Stands in for `git`, to use the view in the workspace. git-view.ts sets the patchbay_ variables in front.
# shellcheck disable=SC2154
real() { PATH=$patchbay_path command -v git; }
git=$(real)
isInWorkspace() {
  place=.
  while :; do
    case $1 in
      -C) case $2 in /*) place=$2 ;; *) place=$place/$2 ;; esac; shift 2 || return ;;
      -c) shift 2 || return ;;
      init | clone | --git-dir* | --work-tree* | --bare) return 1 ;;
      fetch | submodule | lfs) [ "$patchbay_is_setup" = true ] && return 1; break ;;
      -*) shift ;;
      *) break ;;
    esac
  done
  # shellcheck disable=SC3013 # dash, bash and BusyBox all have -ef.
  [ "$("$git" -C "$place" rev-parse --absolute-git-dir 2>/dev/null)" -ef "$patchbay_git_dir" ]
}
[ -z "$GIT_DIR" ] && isInWorkspace "$@" && exec "$git" --git-dir="$patchbay_view" --work-tree="$patchbay_root" "$@"
exec "$git" "$@"
