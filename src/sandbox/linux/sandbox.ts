import { execFile, spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { oneLine } from '../../text/clip.js';
import { sha256 } from '../../text/digest.js';
import { messageOf, UserError } from '../../text/errors.js';
import type { Variables } from '../environment.js';
import { quote } from '../../shell/grammar.js';
import type { SandboxBackend, Launch, SpawnCommand } from '../launcher.js';
import { isWithin, realPathOf, statOf } from '../paths.js';
import { failedConnections, type FailedConnections } from './failed-connections.js';
import type { Layers } from './layout.js';
import { mountLine } from './overlay.js';
import { prepare, SCRATCH_INSIDE, type Parts, type SandboxOptions } from './prepare.js';
import { entryCommand, holderCommand, SYSTEM_PATH, type Mode } from './privileged.js';
import { dotGitOf, INSIDE, PRIVATE, type SandboxPaths } from './visibility.js';
import type { WorkspaceLayer } from './workspace-layer.js';

const BUILD_LIMIT_MS = 30_000;
const SANDBOX_ENV: Variables = { TMPDIR: '/tmp', GIT_CONFIG_SYSTEM: `${INSIDE}/gitconfig` };

export class SandboxUnavailable extends UserError {
  constructor(readonly why: string) {
    super(
      'No sandbox can be built here, so nothing was run. It requires Linux with util-linux, and root, passwordless sudo ' +
        'or unprivileged user namespaces. To run commands unsandboxed, with only a scrubbed environment, set ' +
        `\`sandbox: none\`.\n${why}`,
    );
  }
}

/** The idle process that keeps the sandbox's namespaces alive. */
interface Holder {
  process: ChildProcess;
  /** The first process of the sandbox, whose namespaces each command joins. */
  pid: number;
  mode: Mode;
}

const hasExited = ({ process: child }: Holder): boolean => child.exitCode !== null || child.signalCode !== null;

function startHolder(mode: Mode, { folder, disk }: Parts): Promise<Holder> {
  const [program = '', ...args] = holderCommand(mode, folder, disk);
  const child = spawn(program, args, { cwd: '/', env: { PATH: SYSTEM_PATH }, detached: true });
  child.stdin.on('error', () => undefined);
  let output = '';
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => (child.stdin.end(), reject(new Error('it did not start in time'))),
      BUILD_LIMIT_MS,
    ).unref();
    child.stderr.on('data', (chunk: Buffer) => (output += chunk.toString()));
    child.stdout.on('data', (chunk: Buffer) => {
      const pid = /^ready (\d+)$/m.exec(chunk.toString())?.[1];
      if (!pid) return;
      clearTimeout(timer);
      resolve({ process: child, pid: Number(pid), mode });
    });
    child.on('error', reject).on('close', () => reject(new Error(output)));
  });
}

/** Only with sudo can commands rename every folder, as they can in CI. On a person's machine it is the last resort. */
function modesToTry({ env }: SandboxPaths): Mode[] {
  if (process.getuid?.() === 0) return ['root'];
  return env.GITHUB_ACTIONS ? ['sudo', 'user namespace'] : ['user namespace', 'sudo'];
}

/** Linux namespaces and mounts, built once for a phase of a run and entered by each command. */
export class Sandbox implements SandboxBackend {
  readonly sandboxed = true;
  #failed: FailedConnections = { unreachable: 0, refused: 0 };

  private constructor(
    private readonly holder: Holder,
    private readonly parts: Parts,
    private readonly paths: SandboxPaths,
  ) {}

  /** Tries each way to get the privilege to mount. It never falls back to a weaker sandbox. */
  static async open(paths: SandboxPaths, options: SandboxOptions = {}): Promise<Sandbox> {
    if (process.platform !== 'linux') throw new SandboxUnavailable(`This machine runs ${process.platform}.`);
    const failures: string[] = [];
    for (const mode of options.mode ? [options.mode] : modesToTry(paths)) {
      const made: string[] = [];
      try {
        const parts = prepare(paths, options, mode, made);
        const sandbox = new Sandbox(await startHolder(mode, parts), parts, paths);
        await sandbox.#tryEntering();
        return sandbox;
      } catch (error) {
        failures.push(`With ${mode}: ${oneLine(messageOf(error), 400)}`);
        for (const folder of made) fs.rmSync(folder, { recursive: true, force: true });
      }
    }
    throw new SandboxUnavailable(failures.join('\n'));
  }

  get mode(): Mode {
    return this.holder.mode;
  }

  get layers(): Layers {
    return this.parts.layers;
  }

  /** Nothing if commands write to the real workspace. */
  get workspaceLayer(): WorkspaceLayer | undefined {
    return this.parts.layer;
  }

  /** Since the last call. */
  takeFailedConnections(): FailedConnections {
    const [before, now] = [this.#failed, failedConnections(this.holder.pid)];
    this.#failed = now;
    return { unreachable: now.unreachable - before.unreachable, refused: now.refused - before.refused };
  }

  /** For more layers, on the same file system as these. It is removed with them. */
  newFolder(): string {
    return fs.mkdtempSync(path.join(this.parts.disk, 'kept-'));
  }

  /** A folder that commands can write and the harness can read. */
  get scratch(): { outside: string; inside: string } {
    return { outside: path.join(this.parts.disk, 'scratch'), inside: SCRATCH_INSIDE };
  }

  /** A file that the harness can write or listen on, and its name inside, where it is read-only. */
  sharedFile(name: string): { outside: string; inside: string } {
    return { outside: path.join(this.parts.folder, 'shared', name), inside: `${INSIDE}/shared/${name}` };
  }

  wrap(launch: Launch & { env: Variables }): SpawnCommand {
    const { argv, cwd, env, network = false, hidden = [], isLongLived, mayLeaveRunning = false } = launch;
    // Its process id could since have gone to a process outside the sandbox.
    if (hasExited(this.holder) || this.holder.process.stdin?.writableEnded) throw new Error('The sandbox has ended.');
    const word = (text: string): string => quote(text).replaceAll('\n', `'"$newline"'`);
    const variables = Object.entries({ ...env, ...SANDBOX_ENV }).filter(([name]) => /^[A-Za-z_]\w*$/.test(name));
    const exports = variables.map(([name, value]) => `${name}=${word(value)}`).join(' ');
    if ([...argv, cwd, exports].some((text) => text.includes('\0')))
      throw new UserError('A command cannot hold a NUL character.');
    // An overlay would not show it later edits, so it gets the real files, which it may not change.
    const layer = isLongLived ? undefined : this.parts.layer;
    const readOnly = Boolean(launch.readOnlyWorkspace) || layer !== this.parts.layer;
    return {
      argv: entryCommand({
        mode: this.holder.mode,
        holder: this.holder.pid,
        uid: process.getuid?.() ?? 0,
        gid: process.getgid?.() ?? 0,
        network,
        mayLeaveRunning,
        mountTable: this.#mountTable(hidden, layer, readOnly),
        readOnly: readOnly && !this.parts.layer ? this.paths.workspace : '',
      }),
      cwd: '/',
      env: { PATH: SYSTEM_PATH },
      preamble: `export ${exports} && cd ${word(cwd)} && exec ${argv.map(word).join(' ')}\n`,
    };
  }

  async close(): Promise<void> {
    if (!hasExited(this.holder)) await new Promise((resolve) => this.holder.process.on('exit', resolve).stdin?.end());
    for (const folder of [this.parts.folder, this.parts.disk]) fs.rmSync(folder, { recursive: true, force: true });
  }

  /** Entering can fail where building worked, and a failure should show now rather than in the model's first command. */
  async #tryEntering(): Promise<void> {
    const { workspace, gitView } = this.paths;
    // The real .git may hold a credential.
    const script = gitView ? `[ .git -ef ${dotGitOf(workspace)} ] || ! echo '.git was not covered' >&2` : ':';
    const { argv, cwd, env, preamble } = this.wrap({ argv: ['/bin/sh', '-c', script], cwd: workspace, env: {} });
    const entered = promisify(execFile)(argv[0] ?? '', argv.slice(1), { cwd, env, timeout: BUILD_LIMIT_MS });
    entered.child.stdin?.on('error', () => undefined).end(preamble);
    await entered.catch(async (error: unknown) => {
      await this.close();
      throw new Error((error as { stderr?: string }).stderr || messageOf(error));
    });
  }

  #mountTable(hidden: readonly string[], layer: WorkspaceLayer | undefined, readOnly: boolean): string {
    const { workspace, tree = workspace, alsoAt, gitView } = this.paths;
    const moved = (file: string, from: string, to: string): string =>
      isWithin(file, from) ? path.join(to, path.relative(from, file)) : file;
    const onHost = (file: string): string => moved(file, workspace, tree);
    const statsOf = (file: string): fs.Stats | undefined => statOf((layer ? layer.locate(file) : onHost(file)) ?? '');
    const real = hidden
      .map((file) => moved(realPathOf(onHost(file)) ?? file, tree, workspace))
      .filter(statsOf)
      .filter((file) => isWithin(path.dirname(file), workspace));
    const all = new Set(real);
    const parentsOf = (file: string): string[] =>
      path.dirname(file) === workspace ? [] : [...parentsOf(path.dirname(file)), path.dirname(file)];
    const masked = [...all].filter((file) => !parentsOf(file).some((parent) => all.has(parent)));
    // Real root could write to kernel settings in /proc without any capability.
    const access = this.holder.mode === 'root' ? 'ro' : 'rw';
    const table = [
      mountLine('command', '/proc', 'proc', `${access},nosuid,nodev,noexec`),
      this.parts.layer?.mountLines(!layer ? 'real' : readOnly ? 'read-only' : 'writable'),
      this.parts.layer && mountLine(this.sharedFile('nothing').inside, PRIVATE, 'none', 'bind'),
      gitView && mountLine(dotGitOf(workspace), path.join(workspace, '.git'), 'none', readOnly ? 'bind,ro' : 'bind'),
      // A mount point cannot be renamed, so a hidden file cannot be carried out from under its name.
      ...[...new Set(masked.flatMap(parentsOf))].map((folder) => mountLine(folder, folder, 'none', 'rbind')),
      ...masked.map((file) => {
        const mask = this.sharedFile(statsOf(file)?.isDirectory() ? 'nothing' : 'nothing.txt');
        return mountLine(mask.inside, file, 'none', 'bind');
      }),
      // Last, so that it includes the masks.
      alsoAt ? mountLine(workspace, alsoAt, 'none', 'rbind') : '',
    ].join('');
    const { outside, inside } = this.sharedFile(`mounts-${sha256(table).slice(0, 16)}`);
    if (!fs.existsSync(outside)) fs.writeFileSync(outside, table);
    return inside;
  }
}
