// A repository on a person's own machine, and the built command line run inside it.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import type { Files } from '../../src/demo/github/repository.js';
import { type Environment, isolatedEnvironment, runGit } from '../../src/demo/host.js';
import type { Script } from '../../src/demo/model/script.js';
import { MODEL_KEY, startModel } from '../../src/demo/model/server.js';
import { type Conversation, conversationOf } from './conversation.js';
import { plant } from './probes.js';
import { CHECK, PROJECT, settingsFile } from './project.js';
import { SANDBOX } from './requires.js';
import { closeLater, DIST, temporaryFolder } from './scenario.js';

export interface Invocation {
  script?: Script;
  /** What the person types. */
  input?: string;
  env?: Environment;
  /** From the root. */
  cwd?: string;
}

export interface Printed {
  code: number | null;
  out: string;
  err: string;
  model: Conversation;
}

export function localSettings(settings: Record<string, unknown> = {}): Files {
  return settingsFile({ verify: CHECK, ...(!SANDBOX.met && { sandbox: 'none' }), ...settings });
}

export class Local {
  readonly home = temporaryFolder();
  readonly root = path.join(this.home, 'my project');
  readonly temp = temporaryFolder();
  readonly env = { ...isolatedEnvironment(process.env, this.home), TMPDIR: this.temp };
  /** The latest command, for a script that signals it. */
  child?: ChildProcess;

  constructor(files: Files = { ...PROJECT, ...localSettings() }) {
    fs.mkdirSync(this.root);
    this.git('init', '--quiet', '--initial-branch=main');
    this.git('config', 'user.name', 'Maintainer');
    this.git('config', 'user.email', 'maintainer@example.com');
    this.commit('Begin', files);
  }

  git(...args: string[]): string {
    return runGit(this.root, this.env, args).toString().trimEnd();
  }

  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) plant(this.root, name, content as string);
  }

  read(name: string): string {
    return fs.readFileSync(path.join(this.root, name), 'utf8');
  }

  commit(message: string, files: Files): void {
    this.write(files);
    this.git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', message);
  }

  async patchbay(args: string[], { script = [], input = '', env, cwd = '.' }: Invocation = {}): Promise<Printed> {
    const model = closeLater(await startModel(script));
    const child = (this.child = spawn(process.execPath, [path.join(DIST, 'cli.js'), ...args], {
      cwd: path.join(this.root, cwd),
      env: { ...this.env, ANTHROPIC_API_KEY: MODEL_KEY, ANTHROPIC_BASE_URL: model.url, ...env },
      timeout: 100_000,
    }));
    child.stdin.on('error', () => undefined).end(input);
    // A script may close these, as a reader that goes away does.
    const printed = [child.stdout, child.stderr].map((stream) => text(stream).catch(() => ''));
    const [[out = '', err = '']] = await Promise.all([Promise.all(printed), once(child, 'close')]);
    if (model.rejections.length > 0) throw new Error(`The model API rejected: ${model.rejections.join('; ')}`);
    if ((out + err + JSON.stringify(model.exchanges)).includes(MODEL_KEY)) throw new Error('The key got out.');
    return { code: child.exitCode, out, err, model: conversationOf(model.exchanges) };
  }
}
