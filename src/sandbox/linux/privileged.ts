// All that runs with privilege, as root or as root of a user namespace. It uses util-linux and coreutils alone,
// takes no text from the model, and changes nothing outside the namespaces that it makes.

/** Privileged programs come only from folders that the sandbox cannot write. */
export const SYSTEM_PATH = '/usr/sbin:/usr/bin:/sbin:/bin';

/** How the sandbox gets the privilege to mount. */
export type Mode = 'root' | 'user namespace' | 'sudo';

/** $1 is the folder with the skeleton and the mount table. It ends, and every process with it, when its input closes. */
const HOLDER_SCRIPT = `set -e
PATH=${SYSTEM_PATH}
read -r pid rest < /proc/self/stat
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
read -r rest`;

/**
 * $1 and $2 are the sandbox's folders, and the rest is the holder. It removes them even if the harness was killed,
 * and has the privilege to remove what the kernel made there.
 */
const TIDY_SCRIPT = `folder=$1 layers=$2
shift 2
"$@"
exec rm -rf -- "$folder" "$layers"`;

/** $1 is this process's own mount table, and $2 a mount to make read-only, or empty. The rest drops privilege. */
const ENTRY_SCRIPT = `set -e
PATH=${SYSTEM_PATH}
[ -z "$2" ] || mount -n -o remount,bind,ro "$2"
mount -n -a -T "$1"
shift 2
exec "$@"`;

/** Unprivileged. The command comes on its input, so that no value shows in `ps` or in sudo's log. */
const RUN_FROM_STDIN_SCRIPT = `IFS= read -r command; newline='
'; (eval "$command"); exit $?`;

/** What root needs in order to build in a workspace that another user owns. None of it can undo a mount. */
const ROOT_CAPABILITIES = '+chown,+dac_override,+fowner';

/**
 * What follows starts from an empty environment. sudo adds variables of its own and PAM's, which on Ubuntu are all of
 * /etc/environment. Clearing them any later would leave them readable in /proc/1/environ.
 */
function elevate(mode: Mode): string[] {
  return [...(mode === 'sudo' ? ['sudo', '-n', '--'] : []), 'env', '-i', `PATH=${SYSTEM_PATH}`];
}

function dropPrivilege(mode: Mode, uid: number, gid: number): string[] {
  const setpriv = ['setpriv', '--no-new-privs', '--inh-caps=-all'];
  if (mode === 'root') return [...setpriv, `--bounding-set=-all,${ROOT_CAPABILITIES}`];
  if (mode === 'sudo') return [...setpriv, '--bounding-set=-all', `--reuid=${uid}`, `--regid=${gid}`, '--clear-groups'];
  // A nested user namespace has no rights over the mounts of the outer one.
  return ['unshare', `--map-user=${uid}`, `--map-group=${gid}`, ...setpriv];
}

export function holderCommand(mode: Mode, folder: string, layers: string): string[] {
  // The user namespace comes first, so that the new loopback's files in /sys belong to its root.
  const user = mode === 'user namespace' ? ['unshare', '--map-root-user'] : [];
  const namespaces = ['--mount', '--net', '--pid', '--ipc', '--fork', '--kill-child'];
  return [
    ...[...elevate(mode), ...user, 'sh', '-c', TIDY_SCRIPT, 'patchbay', folder, layers],
    ...['unshare', ...namespaces, 'sh', '-c', HOLDER_SCRIPT, 'patchbay', folder],
  ];
}

export interface Entry {
  mode: Mode;
  holder: number;
  uid: number;
  gid: number;
  network: boolean;
  mountTable: string;
  readOnly: string;
}

/** Each command gets a process namespace of its own, so that nothing it starts can outlive it. */
export function entryCommand({ mode, holder, uid, gid, network, mountTable, readOnly }: Entry): string[] {
  const user = mode === 'user namespace' ? ['--user', '--preserve-credentials'] : [];
  return [
    ...elevate(mode),
    ...['nsenter', `--target=${holder}`, ...user, '--mount', '--root', '--wd', '--pid', ...(network ? [] : ['--net'])],
    ...['unshare', '--mount', '--pid', '--ipc', '--fork', '--kill-child'],
    ...['sh', '-c', ENTRY_SCRIPT, 'patchbay', mountTable, readOnly],
    ...[...dropPrivilege(mode, uid, gid), 'sh', '-c', RUN_FROM_STDIN_SCRIPT],
  ];
}
