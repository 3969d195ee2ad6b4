// The Git Data API, on the real repository.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Forge } from '../../src/demo/github/forge.js';
import { pullOf } from '../../src/demo/github/pull-routes.js';
import { ApiError, type Call, found, type Routes } from '../../src/demo/github/routing.js';
import { runGit } from '../../src/demo/host.js';
import { json, type Reply } from '../../src/demo/http.js';

const person = z.object({ name: z.string(), email: z.string() }).optional();
const blobInput = z.object({ content: z.string(), encoding: z.enum(['utf-8', 'base64']).default('utf-8') });
const treeInput = z.object({
  base_tree: z.string().optional(),
  tree: z.array(
    z.object({
      path: z.string(),
      mode: z.enum(['100644', '100755', '120000', '160000']),
      sha: z.string().nullish(),
      content: z.string().optional(),
    }),
  ),
});
const commitInput = z.object({
  message: z.string(),
  tree: z.string(),
  parents: z.array(z.string()).default([]),
  author: person,
  committer: person,
});

export class GitData {
  /** The commits that GitHub would have signed: made with a bot's token, and with no author or committer given. */
  readonly signed = new Set<string>();

  constructor(private readonly forge: Forge) {}

  #changedFiles(range: string): { filename: string; patch: string }[] {
    const { repository } = this.forge;
    const names = repository.git('diff', '--name-only', '-z', range).split('\0').filter(Boolean);
    return names.map((filename) => ({
      filename,
      patch: repository.git('diff', range, '--', filename).replace(/^[^]*?(?=@@)/, ''),
    }));
  }

  routes(): Routes {
    const { repository } = this.forge;
    return {
      'POST ~/git/blobs': (call) => {
        const { content, encoding } = call.input(blobInput);
        return json(201, { sha: this.#store(Buffer.from(content, encoding)) });
      },
      'GET ~/git/blobs/{sha}': (call) => {
        const bytes = Buffer.from(repository.raw(['cat-file', 'blob', call.param('sha')]));
        return json(200, { size: bytes.length, encoding: 'base64', content: bytes.toString('base64') });
      },
      'GET ~/commits/{sha}/pulls': () => json(200, []),
      'GET ~/commits/{sha}': (call) => {
        const sha = found(repository.sha(call.param('sha')));
        const commit = { message: repository.git('log', '-1', '--format=%B', sha) };
        return json(200, { sha, commit, parents: [], files: this.#changedFiles(`${sha}^!`) });
      },
      'GET ~/pulls/{number}/files': (call) => {
        const pull = pullOf(this.forge, call);
        return json(200, this.#changedFiles(`${pull.base}...${this.forge.headSha(pull)}`));
      },
      'POST ~/git/trees': (call) => this.#createTree(call),
      'POST ~/git/commits': (call) => this.#createCommit(call),
      'GET ~/git/commits/{sha}': (call) => json(200, this.#commitResource(found(repository.sha(call.param('sha'))))),
      'POST ~/git/refs': (call) => {
        const { ref, sha } = call.input(z.object({ ref: z.string().startsWith('refs/'), sha: z.string() }));
        if (repository.sha(ref)) throw new ApiError(422, 'Reference already exists');
        return json(201, this.#moveRef(ref, sha));
      },
      'PATCH ~/git/refs/{+ref}': (call) => {
        const ref = `refs/${call.param('ref')}`;
        const { sha, force } = call.input(z.object({ sha: z.string(), force: z.boolean().default(false) }));
        if (!repository.sha(ref)) throw new ApiError(422, 'Reference does not exist');
        if (!force && repository.commits(ref, sha).length > 0) throw new ApiError(422, 'Update is not a fast forward');
        return json(200, this.#moveRef(ref, sha));
      },
    };
  }

  #git(args: string[], env: Record<string, string>, input?: string | Buffer): string {
    const { repository } = this.forge;
    return runGit(repository.directory, { ...repository.env, ...env }, args, input)
      .toString()
      .trim();
  }

  #store(content: string | Buffer): string {
    return this.#git(['hash-object', '-w', '--stdin'], {}, content);
  }

  #createTree(call: Call): Reply {
    const { repository } = this.forge;
    const { base_tree, tree } = call.input(treeInput);
    const entries = tree.map(({ path: file, mode, sha, content }) => {
      if (file.startsWith('.github/workflows/')) throw new ApiError(403, 'Resource not accessible by integration');
      if (sha !== null) return `${mode} ${sha ?? this.#store(content ?? '')}\t${file}\0`;
      if (!base_tree || !repository.entry(base_tree, file)) throw new ApiError(422, 'GitRPC::BadObjectState');
      return `0 ${'0'.repeat(40)}\t${file}\0`;
    });

    const index = { GIT_INDEX_FILE: path.join(repository.directory, 'api-index') };
    fs.rmSync(index.GIT_INDEX_FILE, { force: true });
    this.#git(['read-tree', base_tree ?? '--empty'], index);
    this.#git(['update-index', '-z', '--index-info'], index, entries.join(''));
    return json(201, { sha: this.#git(['write-tree'], index) });
  }

  #createCommit(call: Call): Reply {
    const { message, tree, parents, author, committer } = call.input(commitInput);
    const { login } = call.grant;
    const { name, email } = author ?? { name: login, email: `${login}@example.invalid` };
    const args = ['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])];
    const sha = this.#git(args, { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email }, message);
    if (login.endsWith('[bot]') && !author && !committer) this.signed.add(sha);
    return json(201, this.#commitResource(sha));
  }

  #commitResource(sha: string): object {
    const [tree, parents = '', name, email, message] = this.forge.repository
      .git('log', '-1', '--format=%T%x00%P%x00%an%x00%ae%x00%B', sha)
      .split('\0');
    return {
      sha,
      message,
      author: { name, email },
      tree: { sha: tree },
      parents: (parents.match(/\w+/g) ?? []).map((parent) => ({ sha: parent })),
      verification: { verified: this.signed.has(sha) },
    };
  }

  #moveRef(ref: string, sha: string): object {
    if (!this.forge.repository.sha(sha)) throw new ApiError(422, 'Object does not exist');
    this.forge.repository.git('update-ref', ref, sha);
    this.forge.updatePullRefs();
    return { ref, object: { type: 'commit', sha } };
  }
}
