#!/bin/sh
# Privileged: see privileged.ts, which sets PATH in front.
# $1 is the folder with the skeleton and the mount table. It ends, and every process with it, when its input closes.
set -e
read -r pid _ < /proc/self/stat
cd "$1"
mount -n -t tmpfs -o mode=755,size=75% patchbay live
cp -a skeleton/. live
cd live
mount -n -a -T ../fstab
cd root
echo 0x9 > sys/class/net/lo/flags
echo 0 > proc/sys/net/ipv4/ip_unprivileged_port_start
pivot_root . .patchbay/host
umount -n -l /.patchbay/host
mount -n -o remount,bind,ro /sys
mount -n -o remount,bind,ro /
echo "ready $pid"
read -r _
