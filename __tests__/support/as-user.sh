#!/bin/sh
# Runs a program as an ordinary user on a made-up machine, and changes nothing on the real one: the account,
# its sudo rule and every mount exist only in a private mount namespace. Start it as root.
# Usage: as-user.sh UID sudo|no-sudo userns|no-userns DIST PROGRAM [ARGUMENT...]
set -eu
PATH=/usr/sbin:/usr/bin:/sbin:/bin
[ "$1" = --inside ] || exec unshare --mount --propagation private sh "$0" --inside "$@"
uid=$2 sudo=$3 userns=$4 dist=$5
shift 5

mount -n -t tmpfs -o mode=755 test /run
mkdir /run/jail /run/account
# The checkout may be in a folder that the user cannot enter.
cp -R "$dist" /run/dist
chmod -R a+rX /run/dist
chown "$uid:$uid" /run/account

cp -a /etc /run/etc
echo "root:x:0:0::/root:/bin/sh
tester:x:$uid:$uid::/run/account:/bin/sh" >/run/etc/passwd
printf 'root:x:0:\ntester:x:%s:\n' "$uid" >/run/etc/group
printf '%s:*:20000::::::\n' root tester >/run/etc/shadow
echo "127.0.0.1 localhost $(uname -n)" >/run/etc/hosts
# Ubuntu's defaults, less the logging.
echo 'Defaults env_reset, use_pty, !syslog, secure_path="/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"' >/run/etc/sudoers
[ "$sudo" = no-sudo ] || echo 'tester ALL=(ALL) NOPASSWD: ALL' >>/run/etc/sudoers
# Ubuntu's sudo also hands all of /etc/environment to a command. The old files go first, since they may be links.
mkdir -p /run/etc/pam.d
rm -f /run/etc/pam.d/sudo /run/etc/environment
printf '%s\n' 'auth required pam_permit.so' 'account required pam_permit.so' \
  'session required pam_env.so readenv=1' >/run/etc/pam.d/sudo
echo 'MACHINE_TOKEN=set-for-the-whole-machine' >/run/etc/environment
mount -n --bind /run/etc /etc

set -- setpriv --reuid="$uid" --regid="$uid" --clear-groups "$@"
[ "$userns" = no-userns ] || exec "$@"
# The kernel gives no user namespace to a process in a chroot.
mount -n --rbind / /run/jail
exec chroot /run/jail env --chdir="$PWD" "$@"
