#!/bin/sh
# Privileged: see privileged.ts, which sets PATH in front.
# $1 is the folder with the skeleton and the mount table. It ends, and every process with it, when its input closes.
set -e
read -r pid _ < /proc/self/stat
cd "$1"
mount -n -t tmpfs -o mode=755,size=75% patchbay live
cp -a skeleton/. live
cd live
# The newer system calls take at most 256 bytes for an overlay's list of layers.
LIBMOUNT_FORCE_MOUNT2=always mount -n -a -T ../fstab
cd root
echo 0x9 > sys/class/net/lo/flags
echo 0 > proc/sys/net/ipv4/ip_unprivileged_port_start
pivot_root . .patchbay/host
umount -n -l /.patchbay/host
mount -n -o remount,bind,ro /sys
mount -n -o remount,bind,ro /
echo "ready $pid"
# It inherits the orphans of commands that share its processes. Unless it reaps them, they would seem to be running.
set +e
trap 'woken=1' CHLD
while woken=; read -r _; [ "$woken" ]; do jobs >/dev/null; done
