// Git's own server, run as the CGI program that it is.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { header, type HttpRequest, type Reply } from '../http.js';
import type { Forge } from './forge.js';
import type { Repository } from './repository.js';

const PUSH_RULES = `#!/bin/sh
refuse() { echo "$1" >&2; exit 1; }
test -z "$PUSH_REFUSAL" || refuse "$PUSH_REFUSAL"
while read -r _ tip _; do
  case $tip in *[!0]*) ;; *) continue ;; esac
  workflow=$(git rev-list "$tip" --not --all |
    git diff-tree --stdin -r -c --root --no-commit-id --name-only -- .github/workflows | head -n 1)
  test -z "$workflow" ||
    refuse "refusing to allow a GitHub App to create or update workflow \\\`$workflow\\\` without \\\`workflows\\\` permission"
done
`;

export function installPushRules({ directory }: Repository): void {
  fs.mkdirSync(path.join(directory, 'hooks'));
  fs.writeFileSync(path.join(directory, 'hooks', 'pre-receive'), PUSH_RULES, { mode: 0o755 });
}

/** `service` is the path below the repository's address, such as `/info/refs`. */
export async function serveGit(forge: Forge, service: string, request: HttpRequest): Promise<Reply> {
  const { directory, env } = forge.repository;
  if (service === '/info/refs') forge.updatePullRefs();
  const backend = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...env,
      PUSH_REFUSAL: forge.policy.pushRefusal,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROJECT_ROOT: path.dirname(directory),
      PATH_INFO: `/${path.basename(directory)}${service}`,
      REQUEST_METHOD: request.method,
      QUERY_STRING: request.url.searchParams.toString(),
      CONTENT_LENGTH: String(request.body.length),
      CONTENT_TYPE: header(request, 'content-type'),
      HTTP_CONTENT_ENCODING: header(request, 'content-encoding'),
      HTTP_GIT_PROTOCOL: header(request, 'git-protocol'),
    },
  });
  // The backend may answer without reading the request.
  backend.stdin.on('error', () => undefined).end(request.body);
  const output = await buffer(backend.stdout);
  if (service === '/git-receive-pack') forge.updatePullRefs();
  return parseCgi(output);
}

function parseCgi(output: Buffer): Reply {
  const bodyStart = output.indexOf('\r\n\r\n') + 4;
  const head = output.toString('latin1', 0, bodyStart);
  return {
    status: Number(/^Status: (\d+)/m.exec(head)?.[1] ?? 200),
    headers: { 'content-type': /^Content-Type: (.+)/m.exec(head)?.[1] ?? 'text/plain' },
    body: output.subarray(bodyStart),
  };
}
