import path from 'node:path';
import * as z from 'zod';
import { json, type Reply } from '../http.js';
import type { Forge } from './forge.js';
import { repositoryResource, userResource } from './resources.js';
import { ApiError, type Call, found, type Routes } from './routing.js';

const PERMISSION_OF_ROLE = { admin: 'admin', maintain: 'write', write: 'write', triage: 'read', read: 'read' };
const FILE_STATUS: Record<string, string> = { A: 'added', D: 'removed' };

function contents({ repository }: Forge, call: Call): Reply {
  const file = call.param('path');
  const commit = found(repository.sha(call.url.searchParams.get('ref') ?? repository.defaultBranch));
  const entry = found(repository.entry(commit, file));
  if (entry.type === 'tree') {
    const names = repository.git('ls-tree', '--name-only', '-z', entry.sha).split('\0').filter(Boolean);
    const listing = names.map((name) => ({ name, path: `${file}/${name}` }));
    return json(200, listing);
  }
  const bytes = found(repository.bytes(commit, file));
  const described = { name: path.posix.basename(file), path: file, sha: entry.sha, size: bytes.length };
  if (entry.mode === '120000') {
    // A link to a file of the repository is answered with that file.
    const target = repository.bytes(commit, path.posix.join(path.posix.dirname(file), bytes.toString()));
    if (!target) return json(200, { ...described, type: 'symlink', target: bytes.toString() });
    return json(200, { ...described, type: 'file', encoding: 'base64', content: wrappedBase64(target) });
  }
  return json(200, { ...described, type: 'file', encoding: 'base64', content: wrappedBase64(bytes) });
}

function wrappedBase64(bytes: Buffer): string {
  return bytes.toString('base64').replace(/.{1,60}/g, '$&\n');
}

function compare({ repository }: Forge, call: Call): Reply {
  const [baseName = '', headName = ''] = call.param('range').split('...');
  const base = found(repository.sha(baseName));
  const head = found(repository.sha(headName));
  const ahead = repository.commits(head, base);
  const behind = repository.commits(base, head).length;
  const changes = repository.git('diff', '--name-status', '--no-renames', '-z', `${base}...${head}`);
  const status = ahead.length > 0 ? (behind > 0 ? 'diverged' : 'ahead') : behind > 0 ? 'behind' : 'identical';
  return json(200, {
    status,
    ahead_by: ahead.length,
    behind_by: behind,
    total_commits: ahead.length,
    merge_base_commit: { sha: repository.git('merge-base', base, head) },
    commits: ahead.map((sha) => ({ sha, commit: { message: repository.git('log', '-1', '--format=%B', sha) } })),
    files: [...changes.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, letter = '', filename]) => ({
      filename,
      status: FILE_STATUS[letter] ?? 'modified',
    })),
  });
}

export function repositoryRoutes(forge: Forge): Routes {
  return {
    // The rest of GraphQL needs GitHub's schema, which is too large to ship, and the demo's job does without.
    'POST /api/graphql': (call) => {
      const { query } = call.input(z.object({ query: z.string() }));
      if (/\bviewer\b/.test(query)) return json(200, { data: { viewer: { login: call.grant.login } } });
      return json(200, { errors: [{ message: 'This server answers only the viewer query.' }] });
    },
    'GET /api/v3/user': ({ grant }) => {
      if (grant.login.endsWith('[bot]')) throw new ApiError(403, 'Resource not accessible by integration');
      return json(200, userResource(grant.login));
    },
    'GET /api/v3/users/{login}': (call) => json(200, userResource(call.param('login'))),
    'GET ~': () => json(200, repositoryResource(forge)),
    'GET ~/git/ref/{+ref}': (call) => {
      const ref = `refs/${call.param('ref')}`;
      return json(200, { ref, object: { type: 'commit', sha: found(forge.repository.sha(ref)) } });
    },
    'GET ~/branches/{+name}': (call) => {
      const name = call.param('name');
      return json(200, { name, commit: { sha: found(forge.repository.sha(`refs/heads/${name}`)) } });
    },
    'GET ~/rules/branches/{+name}': () => json(200, forge.policy.rules ?? []),
    'GET ~/contents/{+path}': (call) => contents(forge, call),
    'GET ~/compare/{+range}': (call) => compare(forge, call),
    'GET ~/collaborators/{login}/permission': (call) => {
      const login = call.param('login');
      const role = forge.roles[login] ?? (login.endsWith('[bot]') ? undefined : 'read');
      const permission = role ? PERMISSION_OF_ROLE[role] : 'none';
      return json(200, { permission, role_name: role ?? '', user: userResource(login) });
    },
  };
}
