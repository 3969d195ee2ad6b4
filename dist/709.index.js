export const id = 709;
export const ids = [709];
export const modules = {

/***/ 5709:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  runDemo: () => (/* binding */ runDemo)
});

// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(3024);
var external_node_fs_default = /*#__PURE__*/__webpack_require__.n(external_node_fs_);
// EXTERNAL MODULE: external "node:os"
var external_node_os_ = __webpack_require__(8161);
var external_node_os_default = /*#__PURE__*/__webpack_require__.n(external_node_os_);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(6760);
var external_node_path_default = /*#__PURE__*/__webpack_require__.n(external_node_path_);
// EXTERNAL MODULE: external "node:child_process"
var external_node_child_process_ = __webpack_require__(1421);
;// CONCATENATED MODULE: ./src/demo/host.ts

/** What a program needs to start, on Windows too. Nothing else of the user's environment is passed on. */
const INHERITED = ['PATH', 'PATHEXT', 'SystemRoot', 'ComSpec', 'TEMP', 'TMP'];
/** An environment with its own home, so that the user's git and npm settings and credentials play no part. */
function isolatedEnvironment(host, home) {
    const env = { HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: '1' };
    for (const name of INHERITED) {
        const value = host[name];
        if (value !== undefined)
            env[name] = value;
    }
    return env;
}
/** Runs git to its end and returns its output; throws if it fails. */
function runGit(cwd, env, args, input) {
    return (0,external_node_child_process_.execFileSync)('git', args, { cwd, env, input, stdio: 'pipe', maxBuffer: Infinity });
}

;// CONCATENATED MODULE: ./src/demo/github/repository.ts


const IDENTITY = { name: 'maintainer', email: 'maintainer@example.invalid' };
/** The bare repository behind the stand-in, read and written with plumbing so that bytes and modes are exact. */
class Repository {
    directory;
    env;
    defaultBranch;
    #commits = 0;
    constructor(directory, env, defaultBranch) {
        this.directory = directory;
        this.env = env;
        this.defaultBranch = defaultBranch;
        external_node_fs_default().mkdirSync(directory, { recursive: true });
        this.git('init', '--bare', '--template=', `--initial-branch=${defaultBranch}`);
        external_node_fs_default().appendFileSync(`${directory}/config`, `[user]\nname = ${IDENTITY.name}\nemail = ${IDENTITY.email}\n` +
            '[http]\nreceivepack = true\n[receive]\nautogc = false\n' +
            '[uploadpack]\nallowAnySHA1InWant = true\nallowFilter = true\n');
    }
    raw(args, input) {
        return runGit(this.directory, this.env, ['--literal-pathspecs', ...args], input);
    }
    git(...args) {
        return this.raw(args).toString().trimEnd();
    }
    /** The commit that a branch, a full ref or a SHA names. */
    sha(revision) {
        const answer = this.raw(['cat-file', '--batch-check=%(objectname)'], `${revision}^{commit}\n`).toString().trim();
        return /^[0-9a-f]+$/.test(answer) ? answer : undefined;
    }
    entry(revision, file) {
        const [mode, type, sha] = this.git('ls-tree', revision, '--', file).split(/\s/);
        return mode && type && sha ? { mode, type, sha } : undefined;
    }
    bytes(revision, file) {
        const entry = this.entry(revision, file);
        return entry?.type === 'blob' ? this.raw(['cat-file', 'blob', entry.sha]) : undefined;
    }
    text(revision, file) {
        return this.bytes(revision, file)?.toString();
    }
    branches() {
        return this.git('for-each-ref', '--format=%(refname:strip=2)', 'refs/heads/').split('\n');
    }
    /** The commits that `head` has and `base` lacks, oldest first. */
    commits(head, base = this.defaultBranch) {
        return this.git('rev-list', '--reverse', `${base}..${head}`, '--').split('\n').filter(Boolean);
    }
    /** The paths that a pull request from `head` would touch; both sides of a rename. */
    changedPaths(head, base = this.defaultBranch) {
        return this.git('diff', '--name-only', '--no-renames', '-z', `${base}...${head}`, '--').split('\0').filter(Boolean);
    }
    diff(head, base = this.defaultBranch) {
        return this.raw(['diff', `${base}...${head}`, '--']).toString();
    }
    /** Adds a person's commit to a branch or full ref, and returns its SHA. */
    commit(branch, files, { from = this.defaultBranch, message } = {}) {
        const ref = branch.startsWith('refs/') ? branch : `refs/heads/${branch}`;
        const parent = this.sha(ref) ?? this.sha(from);
        const stream = [
            `commit ${ref}\nmark :1\ncommitter ${IDENTITY.name} <${IDENTITY.email}> now\n`,
            // Numbered, or the same change made twice within a second would be one commit.
            data(message ?? `Change ${++this.#commits}`),
            parent ? `from ${parent}\n` : '',
            ...Object.entries(files).flatMap(([file, change]) => fileCommand(file, change)),
            '\nget-mark :1\n',
        ];
        const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
        return this.raw(['fast-import', '--quiet', '--date-format=now'], input).toString().trim();
    }
}
function data(content) {
    return Buffer.concat([Buffer.from(`data ${Buffer.byteLength(content)}\n`), Buffer.from(content), Buffer.from('\n')]);
}
function fileCommand(file, change) {
    // JSON's escapes for quotes, backslashes, tabs and line ends are also git's.
    const quoted = JSON.stringify(file);
    if (change === null)
        return [`D ${quoted}\n`];
    if (typeof change === 'string' || Buffer.isBuffer(change))
        return [`M 100644 inline ${quoted}\n`, data(change)];
    if (change.mode === '160000')
        return [`M 160000 ${change.content} ${quoted}\n`];
    return [`M ${change.mode} inline ${quoted}\n`, data(change.content)];
}

;// CONCATENATED MODULE: ./src/demo/github/forge.ts
const ACTIONS_BOT = 'github-actions[bot]';
function isPull(issue) {
    return 'head' in issue;
}
/** What GitHub knows about one repository. Plain records: the routes serve them, and a caller may change them. */
class Forge {
    repository;
    serverUrl;
    owner = 'example';
    name = 'project';
    fullName = `${this.owner}/${this.name}`;
    /** Pull requests too, as they share the numbers. */
    issues = [];
    /** By login. Other people can read, and other bots have no permission. */
    roles = { maintainer: 'write' };
    /** By token. */
    grants = new Map();
    policy = { actionsMayOpenPulls: true, drafts: true };
    #lastId = 5000;
    #clock = Date.now() - 24 * 60 * 60 * 1000;
    constructor(repository, serverUrl) {
        this.repository = repository;
        this.serverUrl = serverUrl;
    }
    get webUrl() {
        return `${this.serverUrl}/${this.fullName}`;
    }
    get pulls() {
        return this.issues.filter(isPull);
    }
    get comments() {
        return this.issues.flatMap((issue) => issue.comments).sort((a, b) => a.id - b.id);
    }
    nextId() {
        return ++this.#lastId;
    }
    /** GitHub's timestamps are whole seconds, so each reading is a second on: order never depends on the machine's speed. */
    now() {
        this.#clock += 1000;
        return new Date(this.#clock).toISOString().replace(/\.\d+/, '');
    }
    post(author, body) {
        return { id: this.nextId(), author, body, createdAt: this.now() };
    }
    edit(post, body) {
        Object.assign(post, { body, editedAt: this.now() });
    }
    openIssue(fields) {
        const issue = {
            ...this.post('reporter', null),
            number: this.issues.length + 1,
            state: 'open',
            labels: [],
            comments: [],
            reactions: [],
            ...fields,
        };
        this.issues.push(issue);
        return issue;
    }
    openPull(fields) {
        const defaults = { base: this.repository.defaultBranch, draft: false, merged: false, reviewers: [] };
        const pull = Object.assign(this.openIssue(fields), defaults, fields);
        this.updatePullRefs();
        return pull;
    }
    addComment(issue, author, body) {
        const comment = { ...this.post(author, body), reactions: [] };
        issue.comments.push(comment);
        return comment;
    }
    headSha(pull) {
        const live = pull.state === 'open' && !pull.fork ? this.repository.sha(`refs/heads/${pull.head}`) : undefined;
        return live ?? this.repository.sha(`refs/pull/${pull.number}/head`);
    }
    /** `refs/pull/N/head` follows an open pull request's branch, and stays put once it is closed. */
    updatePullRefs() {
        for (const pull of this.pulls) {
            const sha = this.headSha(pull);
            if (sha)
                this.repository.git('update-ref', `refs/pull/${pull.number}/head`, sha);
        }
    }
}

;// CONCATENATED MODULE: ./src/demo/github/resources.ts
// The forge's records as the REST API and event payloads spell them.

function userResource(login) {
    const id = Buffer.from(login).reduce((sum, byte) => (sum * 31 + byte) % 1_000_003, 0);
    return { login, id, type: login.endsWith('[bot]') ? 'Bot' : 'User' };
}
function repositoryResource(forge, owner = forge.owner) {
    const fork = owner !== forge.owner;
    const fullName = `${owner}/${forge.name}`;
    return {
        id: fork ? 2 : 1,
        name: forge.name,
        full_name: fullName,
        owner: userResource(owner),
        private: true,
        fork,
        default_branch: forge.repository.defaultBranch,
        html_url: `${forge.serverUrl}/${fullName}`,
        clone_url: `${forge.serverUrl}/${fullName}.git`,
    };
}
function nodeId(record) {
    return `NODE_${record.id}`;
}
function postResource(post) {
    return {
        id: post.id,
        node_id: nodeId(post),
        user: post.author === null ? null : userResource(post.author),
        // What a private member of the organization looks like: it says nothing about permission.
        author_association: 'CONTRIBUTOR',
        body: post.body,
        created_at: post.createdAt,
        updated_at: post.editedAt ?? post.createdAt,
    };
}
function issueUrl(forge, issue) {
    return `${forge.webUrl}/${isPull(issue) ? 'pull' : 'issues'}/${issue.number}`;
}
function threadResource(forge, issue) {
    return {
        ...postResource(issue),
        number: issue.number,
        title: issue.title,
        state: issue.state,
        labels: issue.labels.map((name) => ({ name })),
        comments: issue.comments.length,
        html_url: issueUrl(forge, issue),
    };
}
function issueResource(forge, issue) {
    const marker = isPull(issue) ? { pull_request: { html_url: issueUrl(forge, issue) } } : {};
    return { ...threadResource(forge, issue), ...marker };
}
function commentResource(forge, issue, comment) {
    return { ...postResource(comment), html_url: `${issueUrl(forge, issue)}#issuecomment-${comment.id}` };
}
function pullResource(forge, pull) {
    const side = (owner, ref, sha) => ({
        ref,
        sha,
        label: `${owner}:${ref}`,
        user: userResource(owner),
        repo: repositoryResource(forge, owner),
    });
    return {
        ...threadResource(forge, pull),
        draft: pull.draft,
        merged: pull.merged,
        merged_at: pull.merged ? (pull.editedAt ?? pull.createdAt) : null,
        requested_reviewers: pull.reviewers.map(userResource),
        head: side(pull.fork ?? forge.owner, pull.head, forge.headSha(pull)),
        base: side(forge.owner, pull.base, forge.repository.sha(`refs/heads/${pull.base}`)),
    };
}
function workflowEvent(forge, name, actor, payload) {
    return { name, actor, payload: { ...payload, repository: repositoryResource(forge), sender: userResource(actor) } };
}
/** Writes a comment, and returns the event that GitHub sends for it. */
function commentEvent(forge, issue, author, body) {
    const comment = commentResource(forge, issue, forge.addComment(issue, author, body));
    const thread = { ...issueResource(forge, issue), updated_at: comment.created_at };
    return workflowEvent(forge, 'issue_comment', author, { action: 'created', issue: thread, comment });
}

// EXTERNAL MODULE: external "node:events"
var external_node_events_ = __webpack_require__(8474);
// EXTERNAL MODULE: external "node:http"
var external_node_http_ = __webpack_require__(7067);
var external_node_http_default = /*#__PURE__*/__webpack_require__.n(external_node_http_);
// EXTERNAL MODULE: external "node:stream/consumers"
var consumers_ = __webpack_require__(8321);
;// CONCATENATED MODULE: ./src/demo/http.ts



function json(status, value, headers = {}) {
    return {
        status,
        headers: { 'content-type': 'application/json; charset=utf-8', ...headers },
        body: JSON.stringify(value),
    };
}
function header(request, name) {
    return request.headers[name]?.[0] ?? '';
}
/** Serves `handle` on a free loopback port. */
async function listen(handle) {
    const server = external_node_http_default().createServer().listen(0, '127.0.0.1');
    await (0,external_node_events_.once)(server, 'listening');
    const url = `http://127.0.0.1:${server.address().port}`;
    const crashes = [];
    server.on('request', (incoming, outgoing) => {
        const { method = 'GET', headersDistinct: headers } = incoming;
        const answer = (body) => handle({ method, url: new URL(url + incoming.url), headers, body }).catch((error) => {
            crashes.push(error);
            return json(500, { message: String(error) });
        });
        // A client that is killed in mid-request is no fault of the server's.
        (0,consumers_.buffer)(incoming)
            .then(answer)
            .then((reply) => send(reply, outgoing))
            .catch(() => outgoing.destroy());
    });
    return { url, crashes, close: () => server.close().closeAllConnections() };
}
function send({ status, headers, body, connection }, outgoing) {
    const misbehave = () => {
        if (connection === 'drop')
            outgoing.destroy();
    };
    if (!connection)
        outgoing.writeHead(status, headers).end(body);
    else if (body)
        outgoing.writeHead(status, headers).write(body, misbehave);
    else
        misbehave();
}

// EXTERNAL MODULE: ./node_modules/zod/v4/classic/schemas.js + 5 modules
var classic_schemas = __webpack_require__(2047);
;// CONCATENATED MODULE: ./src/demo/github/routing.ts

/** Thrown by a route to answer with one of GitHub's errors. */
class ApiError extends Error {
    status;
    details;
    constructor(status, message, details = []) {
        super(message);
        this.status = status;
        this.details = details;
    }
    get reply() {
        const errors = this.details.map((message) => ({ code: 'custom', message }));
        return json(this.status, { message: this.message, ...(errors.length > 0 && { errors }) });
    }
}
function invalid(...details) {
    return new ApiError(422, 'Validation Failed', details);
}
function found(value) {
    if (value === undefined)
        throw new ApiError(404, 'Not Found');
    return value;
}
/** The reply of the route that matches `path`, if one does. */
async function route(routes, path, request, grant) {
    for (const [key, handle] of Object.entries(routes)) {
        const pattern = key.replace(/\{(\+?)(\w+)\}/g, (_, many, name) => `(?<${name}>${many ? '.+' : '[^/]+'})`);
        const match = new RegExp(`^${pattern}$`).exec(`${request.method} ${path}`);
        if (!match)
            continue;
        return handle({
            ...request,
            grant,
            param: (name) => decodeURIComponent(match.groups?.[name] ?? ''),
            input(schema) {
                const parsed = schema.safeParse(JSON.parse(request.body.toString() || '{}'));
                if (!parsed.success)
                    throw invalid(...parsed.error.issues.map((issue) => issue.message));
                return parsed.data;
            },
        });
    }
    return undefined;
}
/** One page of a list, with its `Link` header. `wrap` is for the lists that GitHub puts inside an object. */
function paginate({ url }, items, wrap = (page) => page) {
    const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
    const current = Number(url.searchParams.get('page') ?? 1);
    const last = Math.ceil(items.length / size);
    const relations = {
        ...(current > 1 && { prev: current - 1, first: 1 }),
        ...(current < last && { next: current + 1, last }),
    };
    const links = Object.entries(relations).map(([relation, page]) => {
        const target = new URL(url);
        target.searchParams.set('page', String(page));
        return `<${target.href}>; rel="${relation}"`;
    });
    const page = wrap(items.slice((current - 1) * size, current * size));
    return json(200, page, links.length > 0 ? { link: links.join(', ') } : {});
}

;// CONCATENATED MODULE: ./src/demo/github/issue-routes.ts




const bodyText = classic_schemas/* string */.YjP().max(65_536, 'Body is too long (maximum is 65536 characters)');
const commentInput = classic_schemas/* object */.Ikc({ body: bodyText.regex(/\S/, 'Body cannot be blank') });
function react(forge, call, target) {
    const { content } = call.input(classic_schemas/* object */.Ikc({ content: classic_schemas/* string */.YjP() }));
    const fresh = !target.reactions.includes(content);
    if (fresh)
        target.reactions.push(content);
    return json(fresh ? 201 : 200, { id: forge.nextId(), content, user: userResource(call.grant.login) });
}
function issueRoutes(forge) {
    const issueOf = (call) => found(forge.issues[Number(call.param('number')) - 1]);
    const commentOf = (call) => {
        const comment = found(forge.comments.find(({ id }) => id === Number(call.param('id'))));
        return [found(forge.issues.find((issue) => issue.comments.includes(comment))), comment];
    };
    return {
        'GET ~/issues/comments/{id}': (call) => json(200, commentResource(forge, ...commentOf(call))),
        'PATCH ~/issues/comments/{id}': (call) => {
            const [issue, comment] = commentOf(call);
            forge.edit(comment, call.input(commentInput).body);
            return json(200, commentResource(forge, issue, comment));
        },
        'POST ~/issues/comments/{id}/reactions': (call) => react(forge, call, commentOf(call)[1]),
        'GET ~/issues/{number}': (call) => json(200, issueResource(forge, issueOf(call))),
        'POST ~/issues/{number}/reactions': (call) => react(forge, call, issueOf(call)),
        'GET ~/issues/{number}/comments': (call) => {
            const issue = issueOf(call);
            const since = Date.parse(call.url.searchParams.get('since') ?? '1970-01-01');
            const comments = issue.comments.filter((comment) => Date.parse(comment.editedAt ?? comment.createdAt) >= since);
            return paginate(call, comments, (page) => page.map((comment) => commentResource(forge, issue, comment)));
        },
        'POST ~/issues/{number}/comments': (call) => {
            const issue = issueOf(call);
            const comment = forge.addComment(issue, call.grant.login, call.input(commentInput).body);
            return json(201, commentResource(forge, issue, comment));
        },
        'POST ~/issues/{number}/labels': (call) => {
            const issue = issueOf(call);
            const { labels } = call.input(classic_schemas/* object */.Ikc({ labels: classic_schemas/* array */.YOg(classic_schemas/* string */.YjP()).min(1) }));
            issue.labels = [...new Set([...issue.labels, ...labels])];
            return json(200, issueResource(forge, issue).labels);
        },
    };
}

;// CONCATENATED MODULE: ./src/demo/github/pull-routes.ts






const title = classic_schemas/* string */.YjP().regex(/\S/, 'title cannot be blank').max(256, 'title is too long (maximum is 256 characters)');
const creation = classic_schemas/* object */.Ikc({
    title,
    head: classic_schemas/* string */.YjP(),
    base: classic_schemas/* string */.YjP(),
    body: bodyText.nullable().default(null),
    draft: classic_schemas/* boolean */.zMY().default(false),
});
// There is no `draft` here: only GraphQL changes that.
const update = classic_schemas/* object */.Ikc({ title, body: bodyText, base: classic_schemas/* string */.YjP(), state: classic_schemas/* enum */.k5n(['open', 'closed']) }).partial();
function pullOf(forge, call) {
    return found(forge.pulls.find(({ number }) => number === Number(call.param('number'))));
}
function create(forge, call) {
    const fields = call.input(creation);
    const head = fields.head.replace(`${forge.owner}:`, '');
    const [headSha, baseSha] = [head, fields.base].map((branch) => forge.repository.sha(`refs/heads/${branch}`));
    const isTwin = (pull) => pull.state === 'open' && !pull.fork && pull.head === head && pull.base === fields.base;
    if (call.grant.login === ACTIONS_BOT && !forge.policy.actionsMayOpenPulls) {
        throw new ApiError(403, 'GitHub Actions is not permitted to create or approve pull requests.');
    }
    if (!headSha || !baseSha)
        throw invalid(`${headSha ? 'base' : 'head'} is invalid`);
    if (forge.pulls.some(isTwin))
        throw invalid(`A pull request already exists for ${forge.owner}:${head}.`);
    if (forge.repository.commits(headSha, baseSha).length === 0) {
        throw invalid(`No commits between ${fields.base} and ${head}`);
    }
    if (fields.draft && !forge.policy.drafts)
        throw invalid('Draft pull requests are not supported in this repository.');
    return json(201, pullResource(forge, forge.openPull({ ...fields, head, author: call.grant.login })));
}
function list(forge, call) {
    const { state = 'open', head = '', base, direction } = Object.fromEntries(call.url.searchParams);
    const pulls = forge.pulls
        .filter((pull) => state === 'all' || pull.state === state)
        // GitHub ignores a `head` that lacks its owner.
        .filter((pull) => !head.includes(':') || head === `${pull.fork ?? forge.owner}:${pull.head}`)
        .filter((pull) => !base || pull.base === base);
    if (direction !== 'asc')
        pulls.reverse();
    // A list gives `merged_at`, but not `merged`.
    return paginate(call, pulls, (page) => page.map((pull) => ({ ...pullResource(forge, pull), merged: undefined })));
}
function pullRoutes(forge) {
    return {
        'GET ~/pulls': (call) => list(forge, call),
        'POST ~/pulls': (call) => create(forge, call),
        'GET ~/pulls/{number}': (call) => {
            const pull = pullOf(forge, call);
            if (!header(call, 'accept').includes('diff'))
                return json(200, pullResource(forge, pull));
            const body = forge.repository.diff(found(forge.headSha(pull)), pull.base);
            return { status: 200, headers: { 'content-type': 'application/vnd.github.diff; charset=utf-8' }, body };
        },
        'PATCH ~/pulls/{number}': (call) => {
            const pull = Object.assign(pullOf(forge, call), call.input(update), { editedAt: forge.now() });
            return json(200, pullResource(forge, pull));
        },
        'POST ~/pulls/{number}/requested_reviewers': (call) => {
            const pull = pullOf(forge, call);
            const names = classic_schemas/* array */.YOg(classic_schemas/* string */.YjP()).default([]);
            const { reviewers, team_reviewers } = call.input(classic_schemas/* object */.Ikc({ reviewers: names, team_reviewers: names }));
            if (reviewers.some((login) => !forge.roles[login])) {
                throw new ApiError(422, 'Reviews may only be requested from collaborators.');
            }
            pull.reviewers = [...new Set([...pull.reviewers, ...reviewers, ...team_reviewers])];
            return json(201, pullResource(forge, pull));
        },
    };
}

;// CONCATENATED MODULE: ./src/demo/github/repository-routes.ts





const PERMISSION_OF_ROLE = { admin: 'admin', maintain: 'write', write: 'write', triage: 'read', read: 'read' };
const FILE_STATUS = { A: 'added', D: 'removed' };
function contents({ repository }, call) {
    const file = call.param('path');
    const commit = found(repository.sha(call.url.searchParams.get('ref') ?? repository.defaultBranch));
    const entry = found(repository.entry(commit, file));
    if (entry.type === 'tree') {
        const names = repository.git('ls-tree', '--name-only', '-z', entry.sha).split('\0').filter(Boolean);
        const listing = names.map((name) => ({ name, path: `${file}/${name}` }));
        return json(200, listing);
    }
    const bytes = found(repository.bytes(commit, file));
    const described = { name: external_node_path_default().posix.basename(file), path: file, sha: entry.sha, size: bytes.length };
    if (entry.mode === '120000') {
        // A link to a file of the repository is answered with that file.
        const target = repository.bytes(commit, external_node_path_default().posix.join(external_node_path_default().posix.dirname(file), bytes.toString()));
        if (!target)
            return json(200, { ...described, type: 'symlink', target: bytes.toString() });
        return json(200, { ...described, type: 'file', encoding: 'base64', content: wrappedBase64(target) });
    }
    return json(200, { ...described, type: 'file', encoding: 'base64', content: wrappedBase64(bytes) });
}
function wrappedBase64(bytes) {
    return bytes.toString('base64').replace(/.{1,60}/g, '$&\n');
}
function compare({ repository }, call) {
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
function repositoryRoutes(forge) {
    return {
        // The rest of GraphQL needs GitHub's schema, which is too large to ship, and the demo's job does without.
        'POST /api/graphql': (call) => {
            const { query } = call.input(classic_schemas/* object */.Ikc({ query: classic_schemas/* string */.YjP() }));
            if (/\bviewer\b/.test(query))
                return json(200, { data: { viewer: { login: call.grant.login } } });
            return json(200, { errors: [{ message: 'This server answers only the viewer query.' }] });
        },
        'GET /api/v3/user': ({ grant }) => {
            if (grant.login.endsWith('[bot]'))
                throw new ApiError(403, 'Resource not accessible by integration');
            return json(200, userResource(grant.login));
        },
        'GET /api/v3/users/{login}': (call) => json(200, userResource(call.param('login'))),
        'GET ~': () => json(200, repositoryResource(forge)),
        'GET ~/git/ref/{+ref}': (call) => {
            const ref = `refs/${call.param('ref')}`;
            return json(200, { ref, object: { type: 'commit', sha: found(forge.repository.sha(ref)) } });
        },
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

;// CONCATENATED MODULE: ./src/demo/github/smart-http.ts
// Git's own server, run as the CGI program that it is.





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
function installPushRules({ directory }) {
    external_node_fs_default().mkdirSync(external_node_path_default().join(directory, 'hooks'));
    external_node_fs_default().writeFileSync(external_node_path_default().join(directory, 'hooks', 'pre-receive'), PUSH_RULES, { mode: 0o755 });
}
/** `service` is the path below the repository's address, such as `/info/refs`. */
async function serveGit(forge, service, request) {
    const { directory, env } = forge.repository;
    if (service === '/info/refs')
        forge.updatePullRefs();
    const backend = (0,external_node_child_process_.spawn)('git', ['http-backend'], {
        stdio: ['pipe', 'pipe', 'ignore'],
        env: {
            ...env,
            PUSH_REFUSAL: forge.policy.pushRefusal,
            GIT_HTTP_EXPORT_ALL: '1',
            GIT_PROJECT_ROOT: external_node_path_default().dirname(directory),
            PATH_INFO: `/${external_node_path_default().basename(directory)}${service}`,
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
    const output = await (0,consumers_.buffer)(backend.stdout);
    if (service === '/git-receive-pack')
        forge.updatePullRefs();
    return parseCgi(output);
}
function parseCgi(output) {
    const bodyStart = output.indexOf('\r\n\r\n') + 4;
    const head = output.toString('latin1', 0, bodyStart);
    return {
        status: Number(/^Status: (\d+)/m.exec(head)?.[1] ?? 200),
        headers: { 'content-type': /^Content-Type: (.+)/m.exec(head)?.[1] ?? 'text/plain' },
        body: output.subarray(bodyStart),
    };
}

;// CONCATENATED MODULE: ./src/demo/github/server.ts







// Shaped like no real token, so that only knowing them can keep them out of a log.
const WRITE_TOKEN = 'stand-in-write-token-6d20f4b1';
const READ_TOKEN = 'stand-in-read-token-91ce07a3';
/** Serves one private repository on loopback, laid out as GitHub Enterprise Server is. */
async function startGitHub(repository) {
    const interceptors = [];
    const unserved = [];
    const listener = await listen((incoming) => intercept(classify(forge, incoming), 0));
    const forge = new Forge(repository, listener.url);
    const routes = { ...repositoryRoutes(forge), ...issueRoutes(forge), ...pullRoutes(forge) };
    forge.grants.set(WRITE_TOKEN, { login: ACTIONS_BOT, write: true });
    forge.grants.set(READ_TOKEN, { login: ACTIONS_BOT, write: false });
    installPushRules(repository);
    function intercept(request, index) {
        return interceptors[index]?.(request, () => intercept(request, index + 1)) ?? answer(request);
    }
    async function answer(request) {
        if ((request.headers.authorization?.length ?? 0) > 1) {
            return json(400, { message: 'Duplicate header: "Authorization"' });
        }
        const grant = forge.grants.get(tokenOf(request));
        if (!grant)
            return json(401, { message: 'Bad credentials' }, { 'www-authenticate': 'Basic realm="GitHub"' });
        if (request.writes && !grant.write)
            return json(403, { message: 'Resource not accessible by integration' });
        if (request.path.startsWith('git:'))
            return serveGit(forge, request.path.slice('git:'.length), request);
        try {
            const reply = await route(routes, request.path, request, grant);
            if (reply)
                return reply;
        }
        catch (error) {
            if (error instanceof ApiError)
                return error.reply;
            throw error;
        }
        unserved.push(`${request.method} ${request.path}`);
        return json(404, { message: 'Not Found' });
    }
    return { ...listener, forge, routes, interceptors, unserved };
}
function classify({ fullName }, request) {
    const path = request.url.pathname
        .replace(new RegExp(`^/api/v3/repos/${fullName}(?=/|$)`), '~')
        .replace(new RegExp(`^/${fullName}(\\.git)?(?=/)`), 'git:');
    let writes = request.method !== 'GET';
    if (path.startsWith('git:'))
        writes = request.url.href.endsWith('git-receive-pack');
    if (path === '/api/graphql')
        writes = /"query":"(\s|\\n)*mutation\b/.test(request.body.toString());
    return { ...request, path, writes };
}
function tokenOf(request) {
    const [scheme = '', credential = ''] = header(request, 'authorization').split(' ');
    if (scheme.toLowerCase() !== 'basic')
        return credential;
    return Buffer.from(credential, 'base64').toString().replace(/^.*?:/, '');
}

// EXTERNAL MODULE: ./node_modules/zod/v4/core/errors.js
var errors = __webpack_require__(7428);
;// CONCATENATED MODULE: ./src/demo/model/cache.ts
const MINIMUM_TOKENS = 512;
const LOOK_BACK_BLOCKS = 20;
/** The prompt cache's accounting. Nothing expires. */
class PromptCache {
    #stored = new Set();
    /** Splits a prompt into tokens read, written and paid in full, and stores its breakpoints. */
    use(prefixes) {
        const read = prefixes.findLast(({ digest }, index) => this.#stored.has(digest) && prefixes.slice(index, index + LOOK_BACK_BLOCKS + 1).some(({ ttl }) => ttl))?.tokens ?? 0;
        const written = { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: 0 };
        let covered = read;
        for (const { digest, tokens, ttl } of prefixes) {
            if (!ttl || tokens < MINIMUM_TOKENS || tokens <= covered)
                continue;
            written[ttl === '1h' ? 'ephemeral_1h_input_tokens' : 'ephemeral_5m_input_tokens'] += tokens - covered;
            covered = tokens;
            this.#stored.add(digest);
        }
        return {
            input_tokens: (prefixes.at(-1)?.tokens ?? 0) - covered,
            cache_read_input_tokens: read,
            cache_creation_input_tokens: covered - read,
            cache_creation: written,
        };
    }
}

// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(7598);
;// CONCATENATED MODULE: ./src/demo/model/request.ts
// A Messages API request, as far as the stand-in looks into it.


const cacheControl = classic_schemas/* looseObject */._H3({ ttl: classic_schemas/* string */.YjP().optional() }).nullish();
const asBlocks = (content) => typeof content === 'string' ? [{ type: 'text', text: content }] : content;
const leaf = classic_schemas/* looseObject */._H3({ type: classic_schemas/* string */.YjP(), text: classic_schemas/* string */.YjP().optional(), cache_control: cacheControl });
const block = leaf.extend({
    id: classic_schemas/* string */.YjP().optional(),
    signature: classic_schemas/* string */.YjP().optional(),
    tool_use_id: classic_schemas/* string */.YjP().optional(),
    is_error: classic_schemas/* boolean */.zMY().optional(),
    content: classic_schemas/* preprocess */.vkY(asBlocks, classic_schemas/* array */.YOg(leaf)).optional(),
});
const blocks = classic_schemas/* preprocess */.vkY(asBlocks, classic_schemas/* array */.YOg(block));
const tool = classic_schemas/* looseObject */._H3({
    name: classic_schemas/* string */.YjP().regex(/^[a-zA-Z0-9_-]{1,128}$/),
    input_schema: classic_schemas/* looseObject */._H3({ type: classic_schemas/* literal */.euz('object') }),
    cache_control: cacheControl,
});
const promptSchema = classic_schemas/* looseObject */._H3({
    model: classic_schemas/* string */.YjP(),
    system: blocks.default([]),
    tools: classic_schemas/* array */.YOg(tool).default([]),
    messages: classic_schemas/* array */.YOg(classic_schemas/* object */.Ikc({ role: classic_schemas/* enum */.k5n(['user', 'assistant']), content: blocks })).min(1),
    cache_control: cacheControl,
});
const requestSchema = promptSchema.extend({
    max_tokens: classic_schemas/* int */.Whr().positive(),
    stream: classic_schemas/* boolean */.zMY().optional(),
    tool_choice: classic_schemas/* looseObject */._H3({ type: classic_schemas/* string */.YjP() }).optional(),
    output_config: classic_schemas/* looseObject */._H3({ effort: classic_schemas/* enum */.k5n(['low', 'medium', 'high', 'xhigh', 'max']).nullish() }).optional(),
    thinking: classic_schemas/* looseObject */._H3({
        type: classic_schemas/* string */.YjP(),
        budget_tokens: classic_schemas/* number */.aig().optional(),
        block_binding: classic_schemas/* looseObject */._H3({ prefix_mismatch_behavior: classic_schemas/* string */.YjP().optional() }).optional(),
    })
        .optional(),
});
/** The rule of thumb of four bytes to a token. */
function countTokens(text) {
    return Math.ceil(Buffer.byteLength(text) / 4);
}
function prefixesOf(prompt) {
    const items = [];
    for (const item of prompt.tools)
        items.push(['tool', item]);
    for (const item of prompt.system)
        items.push(['system', item]);
    for (const { role, content } of prompt.messages)
        for (const item of content)
            items.push([role, item]);
    const hash = (0,external_node_crypto_.createHash)('sha256').update(prompt.model);
    let tokens = 0;
    return items.map(([place, { cache_control, ...item }], index) => {
        const text = JSON.stringify(item);
        const marker = cache_control ?? (index === items.length - 1 ? prompt.cache_control : undefined);
        tokens += countTokens(text);
        return {
            digest: hash.update(place).update(text).copy().digest('base64url'),
            tokens,
            ttl: marker ? (marker.ttl ?? '5m') : undefined,
            signature: item.signature,
        };
    });
}
/** All that can be read in some blocks, tool results included. */
function textOf(content = []) {
    return content.flatMap((item) => item.text ?? item.content?.flatMap((part) => part.text ?? []) ?? []).join('\n');
}

;// CONCATENATED MODULE: ./src/demo/model/rules.ts
// The requests that the Messages API answers with a 400. Each rule yields what is wrong.

const isSmallModel = (model) => model.includes('haiku-4-5');
function limitsOf(model) {
    return isSmallModel(model)
        ? { contextTokens: 200_000, outputTokens: 64_000 }
        : { contextTokens: 1_000_000, outputTokens: 128_000 };
}
function thinkingTypesOf(model) {
    if (isSmallModel(model))
        return ['enabled', 'disabled'];
    if (/-4-6/.test(model))
        return ['adaptive', 'enabled', 'disabled'];
    return /(opus|sonnet)-5-\d|fable/.test(model) ? ['adaptive'] : ['adaptive', 'disabled'];
}
function* parameters(request) {
    const { model, thinking, max_tokens, tool_choice } = request;
    const effort = request.output_config?.effort;
    const budget = thinking?.budget_tokens ?? 0;
    for (const name of ['temperature', 'top_p', 'top_k'])
        if (name in request)
            yield `${name} is not supported`;
    if (max_tokens > limitsOf(model).outputTokens)
        yield `max_tokens: ${max_tokens} is more than ${model} can write`;
    if (thinking && !thinkingTypesOf(model).includes(thinking.type))
        yield `${model} has no ${thinking.type} thinking`;
    if (thinking?.type === 'enabled' && (budget < 1024 || budget >= max_tokens))
        yield 'budget_tokens is out of range';
    if (effort && (isSmallModel(model) || (effort === 'xhigh' && /-4-6/.test(model)))) {
        yield `${model} does not support effort ${effort}`;
    }
    if (/^(any|tool)$/.test(tool_choice?.type ?? '') && /(opus|sonnet|fable)-5-\d/.test(model)) {
        yield `${model} cannot be forced to use a tool`;
    }
}
function* tools(request) {
    const names = request.tools.map(({ name }) => name);
    for (const [index, { name, input_schema }] of request.tools.entries()) {
        if (names.indexOf(name) < index)
            yield `tools: ${name} is defined twice`;
        for (const keyword of ['oneOf', 'anyOf', 'allOf']) {
            if (keyword in input_schema)
                yield `tools: ${name} has ${keyword} at the top of its schema`;
        }
    }
}
function* conversation({ messages }, paused) {
    const usedIds = new Set();
    if (messages.at(-1)?.role !== 'user' && !paused)
        yield 'the conversation must end with a user message';
    for (const [index, { role, content }] of messages.entries()) {
        const at = `messages.${index}`;
        const previous = messages[index - 1]?.content ?? [];
        const waiting = new Set(previous.filter(({ type }) => type === 'tool_use').map(({ id }) => id));
        if (content.length === 0)
            yield `${at}: content is empty`;
        if (role === 'assistant' && content.at(-1)?.type === 'thinking')
            yield `${at}: the final block cannot be thinking`;
        for (const block of content) {
            if (block.type === 'text' && !block.text?.trim())
                yield `${at}: a text block is empty`;
            if (block.type === 'tool_use') {
                if (usedIds.has(block.id))
                    yield `${at}: tool_use id ${block.id} is used twice`;
                usedIds.add(block.id);
            }
            if (block.type !== 'tool_result') {
                if (waiting.size > 0)
                    yield `${at}: every tool_result must come before other content`;
            }
            else if (!waiting.delete(block.tool_use_id)) {
                yield `${at}: tool_result ${block.tool_use_id} answers no tool_use of the message before`;
            }
            else if (block.is_error && (!textOf([block]) || block.content?.some(({ type }) => type !== 'text'))) {
                yield `${at}: an error result must be text, and not empty`;
            }
        }
        for (const id of waiting)
            yield `${at}: tool_use ${id} has no tool_result`;
    }
}
function* caching(prefixes) {
    const lifetimes = prefixes.flatMap(({ ttl }) => ttl ?? []);
    if (lifetimes.length > 4)
        yield `at most 4 blocks may have cache_control, not ${lifetimes.length}`;
    if (lifetimes.join().includes('5m,1h'))
        yield 'a 1h cache_control cannot follow a 5m one';
}
/** The stand-in signs a thinking block with the digest of all that came before it. */
function* thinking(request, prefixes) {
    if (request.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block')
        return;
    for (const [index, { signature }] of prefixes.entries()) {
        if (signature !== undefined && signature !== prefixes[index - 1]?.digest) {
            yield 'Invalid signature in thinking block. The block is bound to a different conversation';
        }
    }
}
function* encoding(value) {
    if (typeof value === 'string' && !value.isWellFormed())
        yield 'the body is not valid JSON: half a surrogate pair';
    if (typeof value === 'object' && value)
        for (const inner of Object.values(value))
            yield* encoding(inner);
}
/** `paused`: the last reply ended in `pause_turn`, so it may be sent back with nothing after it. */
function violations(request, prefixes, paused) {
    return [
        ...encoding(request),
        ...parameters(request),
        ...tools(request),
        ...conversation(request, paused),
        ...caching(prefixes),
        ...thinking(request, prefixes),
    ];
}

;// CONCATENATED MODULE: ./src/demo/model/script.ts
function use(name, input, text) {
    return { text, calls: [{ name, input }] };
}
function answer(text) {
    return { text };
}

;// CONCATENATED MODULE: ./src/demo/model/stream.ts
function stream_event(type, fields = {}) {
    return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}
/** In two, so that a client has to put them together. */
function halves(text) {
    const characters = [...text];
    const middle = Math.ceil(characters.length / 2);
    return [characters.slice(0, middle).join(''), characters.slice(middle).join('')];
}
function pieces(block, cutOff) {
    switch (block.type) {
        case 'thinking':
            return { start: { ...block, signature: '' }, deltas: [{ type: 'signature_delta', signature: block.signature }] };
        case 'text':
            return {
                start: { ...block, text: '' },
                deltas: halves(block.text).map((text) => ({ type: 'text_delta', text })),
            };
        case 'tool_use': {
            // Without its closing brace the input still parses in the SDK, which is what makes a cut-off call dangerous.
            const input = JSON.stringify(block.input).slice(0, cutOff ? -1 : undefined);
            return {
                start: { ...block, input: {} },
                deltas: halves(input).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
            };
        }
    }
}
function streamReply(message, interruption) {
    const { content, stop_reason, stop_sequence, stop_details, usage } = message;
    const opening = { content: [], stop_reason: null, stop_details: null, usage: { ...usage, output_tokens: 1 } };
    let body = stream_event('message_start', { message: { ...message, ...opening } }) + stream_event('ping');
    for (const [index, block] of content.entries()) {
        const { start, deltas } = pieces(block, stop_reason === 'max_tokens' && index === content.length - 1);
        body += stream_event('content_block_start', { index, content_block: start });
        for (const delta of deltas)
            body += stream_event('content_block_delta', { index, delta });
        body += stream_event('content_block_stop', { index });
    }
    if (!interruption) {
        body += stream_event('message_delta', { delta: { stop_reason, stop_sequence, stop_details }, usage });
        body += stream_event('message_stop');
    }
    else if (interruption === 'overloaded') {
        body += stream_event('error', { error: { type: 'overloaded_error', message: 'Overloaded' } });
    }
    const connection = interruption === 'drop' || interruption === 'hang' ? interruption : undefined;
    return { status: 200, headers: { 'content-type': 'text/event-stream' }, body, connection };
}

;// CONCATENATED MODULE: ./src/demo/model/server.ts







const MODEL_KEY = 'stand-in-model-key-4b7e92d0';
const MAX_BODY_BYTES = 32 * 1024 * 1024;
const AFTER_THE_SCRIPT = answer('I have nothing to add.');
/** A Messages API on loopback that is as strict as the real one, and says what `script` tells it to. */
async function startModel(script, options = {}) {
    const exchanges = [];
    const rejections = [];
    const cache = new PromptCache();
    const contextTokens = (model) => options.contextTokens ?? limitsOf(model).contextTokens;
    function reject(message) {
        rejections.push(message);
        return fail({ status: 400, type: 'invalid_request_error', message });
    }
    async function createMessage(body) {
        const parsed = requestSchema.safeParse(body);
        if (!parsed.success)
            return reject(errors/* prettifyError */.S1(parsed.error));
        const request = parsed.data;
        const prefixes = prefixesOf(request);
        const paused = exchanges.findLast(({ message }) => message)?.message?.stop_reason === 'pause_turn';
        const [violation] = violations(request, prefixes, paused);
        if (violation)
            return reject(violation);
        // Not a rejection: a client cannot count tokens exactly, and is expected to recover from this.
        const [size, limit] = [sizeOf(prefixes), contextTokens(request.model)];
        if (size > limit) {
            const message = `prompt is too long: ${size} tokens > ${limit} maximum`;
            return fail({ status: 400, type: 'invalid_request_error', message });
        }
        const exchange = { request };
        const number = exchanges.push(exchange);
        const step = Array.isArray(script) ? (script[number - 1] ?? AFTER_THE_SCRIPT) : script;
        const turn = typeof step === 'function' ? await step(request) : step;
        if ('status' in turn)
            return fail(turn);
        exchange.message = compose(turn, number, request, prefixes, cache);
        return request.stream ? streamReply(exchange.message, turn.interruption) : json(200, exchange.message);
    }
    async function handle(request) {
        if (header(request, 'authorization') !== `Bearer ${MODEL_KEY}` && header(request, 'x-api-key') !== MODEL_KEY) {
            return fail({ status: 401, type: 'authentication_error', message: 'invalid API key' });
        }
        if (request.body.length > MAX_BODY_BYTES) {
            return fail({ status: 413, type: 'request_too_large', message: 'Request exceeds the maximum size' });
        }
        const target = `${request.method} ${request.url.pathname}`;
        if (target === 'POST /v1/messages')
            return createMessage(JSON.parse(request.body.toString()));
        if (target === 'POST /v1/messages/count_tokens') {
            const prompt = promptSchema.safeParse(JSON.parse(request.body.toString()));
            if (!prompt.success)
                return reject(errors/* prettifyError */.S1(prompt.error));
            return json(200, { input_tokens: sizeOf(prefixesOf(prompt.data)) });
        }
        const id = /^GET \/v1\/models\/(.+)/.exec(target)?.[1];
        if (!id)
            return fail({ status: 404, type: 'not_found_error', message: 'Not found' });
        const limits = { max_input_tokens: contextTokens(id), max_tokens: limitsOf(id).outputTokens };
        return json(200, { type: 'model', id, lifecycle: 'active', retires_at: null, capabilities: null, ...limits });
    }
    return { ...(await listen(handle)), exchanges, rejections };
}
function sizeOf(prefixes) {
    return prefixes.at(-1)?.tokens ?? 0;
}
function fail({ status, type, message, errorCode, headers }) {
    const details = errorCode ? { error_code: errorCode } : undefined;
    return json(status, { type: 'error', error: { type, message, details } }, headers);
}
function compose(turn, number, request, prefixes, cache) {
    const mayCall = request.tools.length > 0 && request.tool_choice?.type !== 'none';
    const calls = mayCall ? (turn.calls ?? []) : [];
    const text = turn.text ?? (turn.calls && !mayCall ? 'I have to stop here.' : '');
    const content = [{ type: 'thinking', thinking: '', signature: prefixes.at(-1)?.digest ?? '' }];
    if (text)
        content.push({ type: 'text', text });
    for (const call of calls)
        content.push({ type: 'tool_use', id: `toolu_${number}_${content.length}`, ...call });
    const outputTokens = Math.min(turn.outputTokens ?? countTokens(JSON.stringify(content)), request.max_tokens);
    return {
        id: `msg_${number}`,
        type: 'message',
        role: 'assistant',
        model: request.model,
        content,
        stop_reason: turn.stopReason ?? (calls.length > 0 ? 'tool_use' : 'end_turn'),
        stop_sequence: null,
        stop_details: turn.stopDetails ?? null,
        usage: { ...cache.use(prefixes), output_tokens: outputTokens },
    };
}

// EXTERNAL MODULE: external "node:readline"
var external_node_readline_ = __webpack_require__(481);
// EXTERNAL MODULE: external "node:url"
var external_node_url_ = __webpack_require__(3136);
;// CONCATENATED MODULE: ./src/demo/runner/checkout.ts
// What actions/checkout leaves in a workspace.


function basicCredential(token) {
    return Buffer.from(`x-access-token:${token}`).toString('base64');
}
function checkOut(forge, site, options) {
    const { ref, depth = 1, credentials = 'include' } = options;
    const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
    const tracking = branch ? `refs/remotes/origin/${branch}` : ref.replace('refs/', 'refs/remotes/');
    // From the folder, because the stand-in cannot answer over HTTP while this process waits for git.
    const source = (0,external_node_url_.pathToFileURL)(forge.repository.directory).href;
    site.git('init');
    site.git('remote', 'add', 'origin', forge.webUrl);
    site.git('fetch', '--no-tags', ...(depth > 0 ? [`--depth=${depth}`] : []), source, `+${ref}:${tracking}`);
    site.git('checkout', '--force', ...(branch ? ['-B', branch] : ['--detach']), tracking);
    const setting = [`http.${forge.serverUrl}/.extraheader`, `AUTHORIZATION: basic ${basicCredential(site.token)}`];
    if (credentials === 'config')
        site.git('config', ...setting);
    if (credentials === 'include') {
        const file = external_node_path_default().join(site.temp, 'git-credentials-checkout.config');
        site.git('config', '--file', file, ...setting);
        site.git('config', `includeIf.gitdir:${site.workspace.replaceAll((external_node_path_default()).sep, '/')}/.git.path`, file);
    }
}

// EXTERNAL MODULE: ./node_modules/yaml/dist/index.js
var dist = __webpack_require__(8815);
// EXTERNAL MODULE: ./node_modules/zod/v4/core/api.js
var api = __webpack_require__(3759);
;// CONCATENATED MODULE: ./node_modules/zod/v4/classic/coerce.js


function string(params) {
    return api/* _coercedString */.K_(classic_schemas/* ZodString */.NDH, params);
}
function number(params) {
    return core._coercedNumber(schemas.ZodNumber, params);
}
function coerce_boolean(params) {
    return core._coercedBoolean(schemas.ZodBoolean, params);
}
function bigint(params) {
    return core._coercedBigint(schemas.ZodBigInt, params);
}
function date(params) {
    return core._coercedDate(schemas.ZodDate, params);
}

;// CONCATENATED MODULE: ./src/demo/runner/protocol.ts
// How values pass between the runner and an action.



const manifestSchema = classic_schemas/* object */.Ikc({
    inputs: classic_schemas/* record */.g1P(classic_schemas/* string */.YjP(), classic_schemas/* object */.Ikc({ default: string().optional() })),
});
/** The `INPUT_*` variables for a step: what the workflow gives, else the default in `action.yml`, else nothing. */
function inputVariables(manifestPath, given, token) {
    const { inputs } = manifestSchema.parse((0,dist/* parse */.qg)(external_node_fs_default().readFileSync(manifestPath, 'utf8')));
    const unknown = Object.keys(given).filter((name) => !(name in inputs));
    if (unknown.length > 0)
        throw new Error(`${manifestPath} has no input named ${unknown.join(' or ')}.`);
    const variables = {};
    for (const [name, input] of Object.entries(inputs)) {
        const fallback = input.default?.replace(/\$\{\{\s*github\.token\s*\}\}/, token);
        variables[`INPUT_${name.replaceAll(' ', '_').toUpperCase()}`] = given[name] ?? fallback ?? '';
    }
    return variables;
}
/** Reads `GITHUB_OUTPUT` or `GITHUB_STATE`: `name=value` lines and `name<<DELIMITER` blocks. The last entry wins. */
function parseCommandFile(text) {
    const values = {};
    const lines = text.split(/\r?\n/);
    while (lines.length > 0) {
        const [, name, operator, rest = ''] = /^(.+?)(=|<<)(.*)$/.exec(lines.shift() ?? '') ?? [];
        if (!name)
            continue;
        values[name] =
            operator === '='
                ? rest
                : lines
                    .splice(0, lines.indexOf(rest) + 1)
                    .slice(0, -1)
                    .join('\n');
    }
    return values;
}
/** Returns a function that takes the log a line at a time, and tells which lines the runner would obey. */
function commandReader() {
    let resumeToken;
    return (line) => {
        const [, name, escaped = ''] = /^\s*::([^\s:]+).*?::(.*)$/.exec(line) ?? /##\[([^\s\]]+).*?\](.*)/.exec(line) ?? [];
        if (resumeToken !== undefined) {
            if (name === resumeToken)
                resumeToken = undefined;
            return undefined;
        }
        if (name === 'stop-commands')
            resumeToken = escaped;
        return name ? { name, value: escaped.replace(/%(0A|0D|25)/g, (code) => decodeURIComponent(code)) } : undefined;
    };
}

;// CONCATENATED MODULE: ./src/demo/runner/job.ts








const COMMAND_FILES = ['GITHUB_OUTPUT', 'GITHUB_STATE', 'GITHUB_STEP_SUMMARY', 'GITHUB_ENV', 'GITHUB_PATH'];
const RUNNER_OS = { darwin: 'macOS', win32: 'Windows' };
/** One job on a runner. Creating it checks the repository out; `run` then starts the action. */
class Job {
    home;
    workspace;
    temp;
    startSha;
    token;
    #env;
    #running;
    constructor({ forge, event, token, home, host, checkout }) {
        this.home = home;
        this.token = token;
        this.workspace = external_node_path_default().join(home, 'work', forge.name, forge.name);
        this.temp = external_node_path_default().join(home, 'work', '_temp');
        this.#env = isolatedEnvironment(host, home);
        for (const folder of [this.workspace, this.temp])
            external_node_fs_default().mkdirSync(folder, { recursive: true });
        const ref = event.ref ?? `refs/heads/${forge.repository.defaultBranch}`;
        checkOut(forge, this, { ref, ...checkout });
        this.startSha = this.git('rev-parse', 'HEAD');
        const files = { GITHUB_EVENT_PATH: JSON.stringify(event.payload) };
        for (const [name, content] of [...Object.entries(files), ...COMMAND_FILES.map((file) => [file, ''])]) {
            this.#env[name] = external_node_path_default().join(this.temp, name.toLowerCase());
            external_node_fs_default().writeFileSync(this.#env[name], content);
        }
        Object.assign(this.#env, {
            CI: 'true',
            GITHUB_ACTIONS: 'true',
            GITHUB_ACTOR: event.actor,
            GITHUB_API_URL: `${forge.serverUrl}/api/v3`,
            GITHUB_EVENT_NAME: event.name,
            GITHUB_GRAPHQL_URL: `${forge.serverUrl}/api/graphql`,
            GITHUB_JOB: 'agent',
            GITHUB_REF: ref,
            GITHUB_REF_NAME: ref.split('/').slice(2).join('/'),
            GITHUB_REPOSITORY: forge.fullName,
            GITHUB_REPOSITORY_OWNER: forge.owner,
            GITHUB_RUN_ATTEMPT: '1',
            GITHUB_RUN_ID: String(forge.nextId()),
            GITHUB_RUN_NUMBER: '1',
            GITHUB_SERVER_URL: forge.serverUrl,
            GITHUB_SHA: forge.repository.sha(ref),
            GITHUB_TRIGGERING_ACTOR: event.actor,
            GITHUB_WORKFLOW: 'Agent',
            GITHUB_WORKSPACE: this.workspace,
            RUNNER_OS: RUNNER_OS[process.platform] ?? 'Linux',
            RUNNER_TEMP: this.temp,
        });
    }
    /** Runs git in the workspace, as another step of the job would. */
    git(...args) {
        return runGit(this.workspace, this.#env, args).toString().trimEnd();
    }
    commandFile(name) {
        return external_node_fs_default().readFileSync(external_node_path_default().join(this.temp, name.toLowerCase()), 'utf8');
    }
    /** Signals the step that is running. A cancellation starts with SIGINT. */
    signal(signal) {
        this.#running?.kill(signal);
    }
    /** The main step, then the post step, however the first one ended. */
    async run(action) {
        const env = { ...this.#env, ...action.env, ...inputVariables(action.manifestPath, action.inputs, this.token) };
        const main = await this.#step(action, 'action.js', env);
        const outputs = parseCommandFile(this.commandFile('GITHUB_OUTPUT'));
        for (const [name, value] of Object.entries(parseCommandFile(this.commandFile('GITHUB_STATE')))) {
            env[`STATE_${name}`] = value;
        }
        const post = await this.#step(action, 'post.js', env);
        return { main, post, outputs, summary: this.commandFile('GITHUB_STEP_SUMMARY') };
    }
    async #step(action, entry, env) {
        const result = { exitCode: null, timedOut: false, log: '', commands: [] };
        const child = (0,external_node_child_process_.spawn)(action.node ?? process.execPath, [external_node_path_default().resolve(action.distDir, entry)], {
            cwd: this.workspace,
            env,
            stdio: ['ignore', 'pipe', 'pipe'],
        });
        this.#running = child;
        const pipes = [child.stdout, child.stderr];
        const readCommand = commandReader();
        for (const input of pipes) {
            (0,external_node_readline_.createInterface)({ input, crlfDelay: Infinity }).on('line', (line) => {
                result.log += `${line}\n`;
                const command = readCommand(line);
                if (!command)
                    return;
                result.commands.push(command);
                action.onCommand?.(command);
            });
        }
        const deadline = setTimeout(() => {
            result.timedOut = true;
            child.kill('SIGKILL');
            for (const pipe of pipes)
                pipe.destroy();
        }, action.timeoutMs);
        await (0,external_node_events_.once)(child, 'close').finally(() => clearTimeout(deadline));
        return { ...result, exitCode: child.exitCode };
    }
}

;// CONCATENATED MODULE: ./src/demo/story.ts

const SOURCE = String.raw `const MILLISECONDS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION = /^(\d+(ms|[smhd]))+$/;
const PART = /(\d+)(ms|[smhd])/g;

/** The milliseconds in a duration such as "250ms" or "1h30m". */
export function parseDuration(text) {
  if (!DURATION.test(text)) throw new RangeError('Not a duration: ' + text);
  let total = 0;
  for (const [, amount, unit] of text.matchAll(PART)) {
    total = Number(amount) * MILLISECONDS[unit];
  }
  return total;
}
`;
const CALLER = `import { parseDuration } from './duration.js';

/** When a job that starts at \`start\` must have ended. */
export function deadline(start, timeout = '10m') {
  return new Date(start.getTime() + parseDuration(timeout));
}
`;
const TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseDuration } from '../src/duration.js';

test('reads one unit', () => {
  assert.equal(parseDuration('250ms'), 250);
  assert.equal(parseDuration('2h'), 7_200_000);
});

test('refuses anything else', () => {
  assert.throws(() => parseDuration('soon'), RangeError);
});
`;
const LAST_TEST = "test('refuses anything else'";
const NEW_TEST = `test('adds up several units', () => {
  assert.equal(parseDuration('1h30m'), 5_400_000);
  assert.equal(parseDuration('1m1s1ms'), 61_001);
});

`;
const PROJECT = {
    'package.json': `${JSON.stringify({ name: 'deadlines', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
    'README.md': '# deadlines\n\nTurns timeouts such as `90s` or `1h30m` into deadlines.\n',
    'AGENTS.md': 'Every fix comes with a test. Add no dependencies.\n',
    'src/duration.js': SOURCE,
    'src/deadline.js': CALLER,
    'test/duration.test.js': TESTS,
};
const ISSUE = {
    title: 'A timeout of 1h30m ends after 30 minutes',
    body: 'Our nightly job has the timeout `1h30m`, and is stopped after half an hour. With `90m` it runs to the end.',
};
const REQUEST = '/agent fix';
const SCRIPT = [
    use('search', { pattern: 'parseDuration' }, 'I will look for where timeouts are parsed.'),
    use('read_file', { path: 'src/duration.js' }),
    use('read_file', { path: 'test/duration.test.js' }),
    use('edit_file', { path: 'test/duration.test.js', old_string: LAST_TEST, new_string: NEW_TEST + LAST_TEST }, 'No test has more than one unit. First, one that shows the fault.'),
    use('bash', { command: 'npm test' }),
    use('edit_file', { path: 'src/duration.js', old_string: 'total = Number(amount)', new_string: 'total += Number(amount)' }, 'Each part replaces the total, where it should add to it.'),
    use('bash', { command: 'npm test' }),
    answer('# Add up every part of a duration\n\n' +
        '`parseDuration` assigned each part to the total instead of adding it, so only the last one counted ' +
        'and `1h30m` meant `30m`. It now adds them up, and a new test covers durations with several units.'),
];

;// CONCATENATED MODULE: ./src/demo/demo.ts










const LIVE_COST_CAP_USD = 1;
const STEP_TIMEOUT_MS = 40 * 60 * 1000;
const SETTING = 'Patchbay demo: the real action and real git, against a stand-in for GitHub on this machine.';
const SCRIPTED = 'The model is SCRIPTED: its replies were written in advance. This shows that the harness works,\n' +
    'not that a model can fix bugs. For a real model, set ANTHROPIC_API_KEY and add --live.';
const LIVE = `The model is live, and billed to your ANTHROPIC_API_KEY. The run is capped at $${LIVE_COST_CAP_USD}.`;
const NO_KEY = 'The live demo needs a key: set ANTHROPIC_API_KEY, or leave out --live to run it with a scripted model.\n';
/** Takes an issue to a pull request and prints each stage. Returns the exit status. */
async function runDemo(options) {
    const { live, env, write } = options;
    if (live) {
        if (!env.ANTHROPIC_API_KEY) {
            write(NO_KEY);
            return 1;
        }
        write(`${SETTING}\n${LIVE}\n`);
        return play(options, { key: env.ANTHROPIC_API_KEY, url: env.ANTHROPIC_BASE_URL });
    }
    write(`${SETTING}\n${SCRIPTED}\n`);
    const model = await startModel(SCRIPT);
    return play(options, { key: MODEL_KEY, url: model.url }).finally(() => model.close());
}
async function play(options, model) {
    // The real path: macOS reaches its temporary folder through a link, and Windows may give a short name.
    const root = external_node_fs_default().realpathSync.native(external_node_fs_default().mkdtempSync(external_node_path_default().join(external_node_os_default().tmpdir(), 'patchbay-demo-')));
    try {
        const repository = new Repository(external_node_path_default().join(root, 'origin.git'), isolatedEnvironment(options.env, root), 'main');
        repository.commit('main', PROJECT, { message: 'Turn timeouts into deadlines' });
        const github = await startGitHub(repository);
        return await solveIssue(options, model, github.forge, external_node_path_default().join(root, 'runner')).finally(() => github.close());
    }
    finally {
        external_node_fs_default().rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    }
}
async function solveIssue(options, model, forge, home) {
    const { distDir, env, write } = options;
    const issue = forge.openIssue(ISSUE);
    const event = commentEvent(forge, issue, 'maintainer', REQUEST);
    write(section(`Issue #${issue.number}: ${issue.title}`, `${issue.body}\n\n${event.actor} comments: ${REQUEST}`));
    write(heading('Steps'));
    const result = await new Job({ forge, event, token: WRITE_TOKEN, home, host: env }).run({
        manifestPath: external_node_path_default().join(distDir, '..', 'action.yml'),
        distDir,
        inputs: { anthropic_api_key: model.key, max_cost_usd: String(LIVE_COST_CAP_USD) },
        env: model.url ? { ANTHROPIC_BASE_URL: model.url } : {},
        timeoutMs: STEP_TIMEOUT_MS,
        onCommand({ name, value }) {
            if (name === 'group')
                write(`  ${value}\n`);
            if (name === 'warning' || name === 'error')
                write(`  ${name}: ${value}\n`);
        },
    });
    write(outcome(forge, issue, result));
    if (!options.live)
        write('\nThe model was scripted, so the cost is what its tokens would have cost. Nothing was billed.\n');
    return result.main.exitCode === 0 && result.outputs.result === 'opened' ? 0 : 1;
}
function outcome(forge, issue, { main, outputs }) {
    const [pull] = forge.pulls;
    const report = issue.comments[1];
    const names = ['result', 'stop_reason', 'verification', 'cost_usd'];
    return [
        pull &&
            section(`${pull.draft ? 'Draft pull' : 'Pull'} request #${pull.number}: ${pull.title}`, rendered(pull.body)),
        report && section(`Comment on issue #${issue.number}`, rendered(report.body)),
        pull && section(`Diff of ${pull.head}`, forge.repository.diff(pull.head, pull.base)),
        // The runner would hide what these lines name, and they name the key.
        !report && section('Log', main.log.replace(/^::add-mask::.*\n/gm, '')),
        section('Outputs', names.map((name) => `${name}: ${outputs[name] ?? ''}`).join('\n')),
    ]
        .filter(Boolean)
        .join('');
}
/** Without the HTML comments, which GitHub does not show either. */
function rendered(markdown) {
    return (markdown ?? '').replace(/<!--.*?-->\n*/gs, '');
}
function heading(title) {
    return `\n${`── ${title} `.padEnd(100, '─')}\n\n`;
}
function section(title, body) {
    return `${heading(title)}${body.trim()}\n`;
}


/***/ })

};
