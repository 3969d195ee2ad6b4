#!/bin/sh
# Privileged: see privileged.ts, which sets PATH in front.
# $1 is the folder with the skeleton and the mount table. It ends, and every process with it, when its input closes.
set -e
read -r pid _ < /proc/self/stat
read -r _ _ users < /proc/self/uid_map
# The host's tree stays beneath the new root, out of reach. While it held a whole /proc or /sys, the kernel would let a
# nested user namespace mount another, in which real root can change the kernel's settings. Nobody else gains by that.
if [ "$users" = 4294967295 ]; then
  umount -n -l -a -t proc,sysfs
  mount -n -t proc patchbay-own /proc
fi
cd "$1"
mount -n -t tmpfs -o mode=755,size=75% patchbay live
cp -a skeleton/. live
cd live
# The newer system calls take at most 256 bytes for an overlay's list of layers.
LIBMOUNT_FORCE_MOUNT2=always mount -n -a -T ../fstab
cd root
echo 0x9 > sys/class/net/lo/flags
echo 0 > proc/sys/net/ipv4/ip_unprivileged_port_start
mount -n -c -o remount,bind,ro "$PWD/sys"
mount -n -c -o remount,bind,ro "$PWD"
# Not every machine has pivot_root. A root that lies on top of the old one has no parent to climb to either.
mount -n -c --move . /
[ "$users" != 4294967295 ] || umount -n -l -c /proc
# It inherits the orphans of commands that share its processes. Unless it reaps them, they would seem to be running.
# shellcheck disable=SC2016
exec chroot . sh -c 'echo "ready $0"; trap woken=1 CHLD; while woken=; read -r _; [ "$woken" ]; do jobs >/dev/null; done' "$pid"
