// With the scripts in injected/, all that runs with privilege, as root or as root of a user namespace. It uses util-linux
// and coreutils alone, takes no text from the model, and changes nothing outside the namespaces that it makes.
import { shellScript } from '../shell-script.js';
import entrySource from './injected/entry.sh';
import holderSource from './injected/holder.sh';
import runFromStdinSource from './injected/run-from-stdin.sh';
import tidySource from './injected/tidy.sh';

/** Privileged programs come only from folders that the sandbox cannot write. */
export const SYSTEM_PATH = '/usr/sbin:/usr/bin:/sbin:/bin';

/** How the sandbox gets the privilege to mount. */
export type Mode = 'root' | 'user namespace' | 'sudo';

const HOLDER_SCRIPT = shellScript(holderSource, { PATH: SYSTEM_PATH });
const TIDY_SCRIPT = shellScript(tidySource);
const ENTRY_SCRIPT = shellScript(entrySource, { PATH: SYSTEM_PATH });
const RUN_FROM_STDIN_SCRIPT = shellScript(runFromStdinSource);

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

export interface EntryOptions {
  mode: Mode;
  holder: number;
  uid: number;
  gid: number;
  network: boolean;
  mountTable: string;
  readOnly: string;
  mayLeaveRunning: boolean;
}

/** Unless it may leave processes running, a command gets a process namespace of its own, which ends with it. */
export function entryCommand(entry: EntryOptions): string[] {
  const { mode, holder, uid, gid, network, mountTable, readOnly, mayLeaveRunning } = entry;
  const user = mode === 'user namespace' ? ['--user', '--preserve-credentials'] : [];
  return [
    ...elevate(mode),
    ...['nsenter', `--target=${holder}`, ...user, '--mount', '--root', '--wd', '--pid', ...(network ? [] : ['--net'])],
    ...['unshare', '--mount', '--ipc', ...(mayLeaveRunning ? [] : ['--pid', '--fork', '--kill-child'])],
    ...['sh', '-c', ENTRY_SCRIPT, 'patchbay', mountTable, readOnly],
    ...[...dropPrivilege(mode, uid, gid), 'sh', '-c', RUN_FROM_STDIN_SCRIPT],
  ];
}
