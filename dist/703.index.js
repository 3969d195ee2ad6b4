export const id = 703;
export const ids = [703];
export const modules = {

/***/ 8106:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   dX: () => (/* binding */ inspectCheckout),
/* harmony export */   ek: () => (/* binding */ writeGitFolder),
/* harmony export */   sM: () => (/* binding */ copyIfPresent),
/* harmony export */   tp: () => (/* binding */ hasCheckout),
/* harmony export */   uM: () => (/* binding */ gitIn)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(3024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(6760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(5928);
/* harmony import */ var _git_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(308);




const LAYOUT = /^core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|longpaths|sparsecheckout|sparsecheckoutcone)$/;
function hasCheckout(directory) {
    return node_fs__WEBPACK_IMPORTED_MODULE_0___default().existsSync(node_path__WEBPACK_IMPORTED_MODULE_1___default().join(directory, '.git'));
}
/** Naming the git folder also spares the ownership check, which fails in container jobs. */
function gitIn(directory, env) {
    return new _git_js__WEBPACK_IMPORTED_MODULE_2__/* .Git */ .TU(env, directory, { env: { GIT_DIR: node_path__WEBPACK_IMPORTED_MODULE_1___default().join(directory, '.git') } });
}
async function inspectCheckout(directory, env) {
    if (!hasCheckout(directory)) {
        throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Problem */ .AF('The workspace holds no git checkout. Run actions/checkout first, without its `path` input.');
    }
    const root = node_fs__WEBPACK_IMPORTED_MODULE_0___default().realpathSync.native(directory);
    const git = gitIn(root, env);
    const [places, entries] = await Promise.all([
        git.text(['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir', 'HEAD']),
        git.fields(['config', '-z', '--list'], { hostConfig: true }),
    ]);
    const [gitDir = '', commonDir = '', head = ''] = places.split('\n');
    const config = entries.map((entry) => {
        const [key = '', value = 'true'] = entry.split('\n');
        return [key, value];
    });
    return {
        root,
        gitDir,
        commonDir,
        head,
        layout: config.filter(([key, value]) => LAYOUT.test(key) && /^\w+$/.test(value)),
        partial: config.some(([key]) => /^remote\..+\.promisor$/.test(key)),
    };
}
/** Writes the least that git takes for a git folder: no hooks, remotes, filters or credentials. */
function writeGitFolder(directory, head, alternates, checkout) {
    for (const folder of ['objects/info', 'refs', 'info'])
        node_fs__WEBPACK_IMPORTED_MODULE_0___default().mkdirSync(node_path__WEBPACK_IMPORTED_MODULE_1___default().join(directory, folder), { recursive: true });
    const layout = (checkout?.layout ?? []).map(([key, value]) => `\t${key.slice('core.'.length)} = ${value}\n`);
    const config = `[core]\n\trepositoryformatversion = 0\n${layout.join('')}[diff]\n\tignoreSubmodules = all\n`;
    node_fs__WEBPACK_IMPORTED_MODULE_0___default().writeFileSync(node_path__WEBPACK_IMPORTED_MODULE_1___default().join(directory, 'config'), config);
    node_fs__WEBPACK_IMPORTED_MODULE_0___default().writeFileSync(node_path__WEBPACK_IMPORTED_MODULE_1___default().join(directory, 'HEAD'), `${head}\n`);
    node_fs__WEBPACK_IMPORTED_MODULE_0___default().writeFileSync(node_path__WEBPACK_IMPORTED_MODULE_1___default().join(directory, 'objects/info/alternates'), alternates.map((line) => `${line}\n`).join(''));
    if (!checkout)
        return;
    copyIfPresent(checkout.commonDir, directory, ['shallow', 'info/exclude']);
    copyIfPresent(checkout.gitDir, directory, ['info/sparse-checkout']);
}
/** Timestamps are kept because git compares the index's own with those of the files that it lists. */
function copyIfPresent(from, to, names) {
    for (const name of names.filter((name) => node_fs__WEBPACK_IMPORTED_MODULE_0___default().existsSync(node_path__WEBPACK_IMPORTED_MODULE_1___default().join(from, name)))) {
        node_fs__WEBPACK_IMPORTED_MODULE_0___default().cpSync(node_path__WEBPACK_IMPORTED_MODULE_1___default().join(from, name), node_path__WEBPACK_IMPORTED_MODULE_1___default().join(to, name), { recursive: true, preserveTimestamps: true });
    }
}


/***/ }),

/***/ 308:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   $Y: () => (/* binding */ nulSeparated),
/* harmony export */   TU: () => (/* binding */ Git),
/* harmony export */   XS: () => (/* binding */ GitError)
/* harmony export */ });
/* harmony import */ var node_child_process__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(1421);
/* harmony import */ var node_child_process__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_child_process__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _text_clip_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(9893);
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(5928);



class GitError extends _text_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Problem */ .AF {
    output;
    constructor(command, output) {
        super(`git ${command} failed: ${(0,_text_clip_js__WEBPACK_IMPORTED_MODULE_2__/* .keepEnds */ .m7)(output.trim(), 2000)}`);
        this.output = output;
    }
}
const INHERITED = /^(PATH|HOME|USERPROFILE|SYSTEMROOT|TMPDIR|TE?MP|(HTTPS?|ALL|NO)_PROXY|GIT_SSL_\w+|SSL_CERT_\w+)$/i;
const TIME_LIMIT_MS = 20 * 60_000;
/** Each of these would otherwise let configuration run a program, prompt, or rewrite the repository. */
const INERT = [
    ['core.hooksPath', '/dev/null'],
    ['core.fsmonitor', 'false'],
    ['core.askPass', ''],
    ['core.quotePath', 'false'],
    ['credential.helper', ''],
    ['gc.auto', '0'],
    ['maintenance.auto', 'false'],
    ['submodule.recurse', 'false'],
];
/** Runs the harness's own git commands. Configuration travels in the environment, so no token shows in `ps`. */
class Git {
    hostEnv;
    cwd;
    base;
    constructor(hostEnv, cwd, base = {}) {
        this.hostEnv = hostEnv;
        this.cwd = cwd;
        this.base = base;
    }
    /** The same git, with more variables on every call. */
    with(env, cwd = this.cwd) {
        return new Git(this.hostEnv, cwd, { ...this.base, env: { ...this.base.env, ...env } });
    }
    async text(args, options) {
        return (await this.bytes(args, options)).toString().replace(/\n$/, '');
    }
    /** The fields of `-z` output. */
    async fields(args, options) {
        return (await this.bytes(args, options)).toString().split('\0').slice(0, -1);
    }
    bytes(args, options = {}) {
        const { input, accept = [], maxBytes = Infinity, signal } = options;
        return new Promise((resolve, reject) => {
            const child = (0,node_child_process__WEBPACK_IMPORTED_MODULE_0__.spawn)('git', args, { cwd: this.cwd, env: this.#env(options), signal, timeout: TIME_LIMIT_MS });
            const output = [];
            const errors = [];
            let size = 0;
            child.stdout.on('data', (chunk) => {
                output.push(chunk);
                size += chunk.length;
                if (size > maxBytes)
                    child.kill();
            });
            child.stderr.on('data', (chunk) => errors.push(chunk));
            child.stdin.on('error', () => undefined).end(input);
            child.on('error', (error) => {
                reject((0,_text_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .codeOf */ .$N)(error) === 'ENOENT' ? new _text_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Problem */ .AF('git was not found. Install git 2.38 or later.') : error);
            });
            child.on('close', (exitCode) => {
                if (exitCode === 0 || size > maxBytes || accept.includes(exitCode ?? -1))
                    resolve(Buffer.concat(output));
                else
                    reject(new GitError(args[0] ?? '', Buffer.concat([...errors, ...output]).toString()));
            });
        });
    }
    #env({ env, config = [], hostConfig }) {
        const settings = [...INERT, ...(this.base.config ?? []), ...config];
        return {
            ...Object.fromEntries(Object.entries(this.hostEnv).filter(([name]) => INHERITED.test(name))),
            ...(!hostConfig && { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' }),
            LC_ALL: 'C.UTF-8',
            GIT_TERMINAL_PROMPT: '0',
            GIT_LITERAL_PATHSPECS: '1',
            GIT_CONFIG_COUNT: String(settings.length),
            ...Object.fromEntries(settings.map(([key], index) => [`GIT_CONFIG_KEY_${index}`, key])),
            ...Object.fromEntries(settings.map(([, value], index) => [`GIT_CONFIG_VALUE_${index}`, value])),
            ...this.base.env,
            ...env,
        };
    }
}
function nulSeparated(fields) {
    return fields.map((field) => `${field}\0`).join('');
}


/***/ }),

/***/ 6645:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   X3: () => (/* binding */ commentSchema),
/* harmony export */   Zo: () => (/* binding */ minimizedComments),
/* harmony export */   fg: () => (/* binding */ listComments)
/* harmony export */ });
/* unused harmony export allPages */
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(2047);
/* harmony import */ var _pulls_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4487);


const commentSchema = zod__WEBPACK_IMPORTED_MODULE_1__/* .object */ .Ikc({
    id: zod__WEBPACK_IMPORTED_MODULE_1__/* .number */ .aig(),
    body: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP().nullish(),
    user: _pulls_js__WEBPACK_IMPORTED_MODULE_0__/* .userSchema */ .vJ.nullish(),
    created_at: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP(),
    updated_at: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP(),
});
/** Oldest first, every page. */
async function listComments(github, number) {
    const query = { ...github.repo, issue_number: number, per_page: 100 };
    return zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(commentSchema).parse(await github.api.paginate(github.api.issues.listComments, query));
}
async function allPages(fetchPage, first) {
    let page = first ?? (await fetchPage(null));
    const nodes = [...page.nodes];
    while (page.pageInfo.hasNextPage) {
        page = await fetchPage(page.pageInfo.endCursor);
        nodes.push(...page.nodes);
    }
    return nodes;
}
const COMMENTS = `comments(first: 100, after: $after) {
  nodes { fullDatabaseId isMinimized } pageInfo { hasNextPage endCursor } }`;
const MINIMIZED = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) { issueOrPullRequest(number: $number) {
    ... on Issue { ${COMMENTS} } ... on PullRequest { ${COMMENTS} } } } }`;
/** Comments that a moderator has hidden. Only GraphQL knows, and a server without it has no such thing. */
async function minimizedComments(github, number) {
    const nodes = await allPages(async (after) => {
        const data = await github.graphql(MINIMIZED, { ...github.repo, number, after });
        return data.repository.issueOrPullRequest.comments;
    }).catch(() => []);
    return new Set(nodes.filter((node) => node.isMinimized).map((node) => Number(node.fullDatabaseId)));
}


/***/ }),

/***/ 3400:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   aX: () => (/* binding */ ACTIONS_BOT),
/* harmony export */   en: () => (/* binding */ writeMarker),
/* harmony export */   gH: () => (/* binding */ reportsAmong),
/* harmony export */   t7: () => (/* binding */ readMarker)
/* harmony export */ });
/* unused harmony export isHarness */
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(2047);
/* harmony import */ var _journal_events_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7010);
// What the harness needs to remember lives in a hidden first line of its own comments and pull requests.


const ACTIONS_BOT = 'github-actions[bot]';
const MARKER = /^<!-- patchbay:1 ([\w-]+) -->/;
const runRecordSchema = zod__WEBPACK_IMPORTED_MODULE_1__/* .object */ .Ikc({
    kind: zod__WEBPACK_IMPORTED_MODULE_1__/* .literal */ .euz('run'),
    /** The workflow run, attempt and step that wrote the comment. */
    run: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP(),
    /** What was asked, such as `comment:12`. Every event of one review has the same. */
    request: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP(),
    /** The event that delivered the request. */
    delivery: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP(),
    state: zod__WEBPACK_IMPORTED_MODULE_1__/* ["enum"] */ .k5n(['running', 'delivered', 'stopped']),
    instruction: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP().default(''),
    repair: zod__WEBPACK_IMPORTED_MODULE_1__/* ["enum"] */ .k5n(['attempt', 'given_up']).optional(),
    start: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP().optional(),
    commit: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP().optional(),
    todos: zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(_journal_events_js__WEBPACK_IMPORTED_MODULE_0__/* .todoSchema */ .kO).default([]),
    approvals: zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(_journal_events_js__WEBPACK_IMPORTED_MODULE_0__/* .approvalSchema */ .xI).default([]),
    approved: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP().optional(),
});
const markerSchema = zod__WEBPACK_IMPORTED_MODULE_1__/* .discriminatedUnion */ .gMt('kind', [
    runRecordSchema,
    zod__WEBPACK_IMPORTED_MODULE_1__/* .object */ .Ikc({ kind: zod__WEBPACK_IMPORTED_MODULE_1__/* .literal */ .euz('pull'), proposal: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP(), changes: zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP()) }),
    zod__WEBPACK_IMPORTED_MODULE_1__/* .object */ .Ikc({ kind: zod__WEBPACK_IMPORTED_MODULE_1__/* .literal */ .euz('reply'), request: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP() }),
]);
function writeMarker(marker) {
    return `<!-- patchbay:1 ${Buffer.from(JSON.stringify(marker)).toString('base64url')} -->`;
}
/** Anyone can paste a marker: check the author with `isHarness` before believing it. */
function readMarker(body) {
    const encoded = MARKER.exec(body ?? '')?.[1];
    if (!encoded)
        return undefined;
    try {
        return markerSchema.parse(JSON.parse(Buffer.from(encoded, 'base64url').toString()));
    }
    catch {
        return undefined;
    }
}
async function isHarness(github, author) {
    return Boolean(author) && (author?.login === ACTIONS_BOT || author?.login === (await github.login()));
}
/** The comments that the harness itself wrote about its runs, oldest first. */
async function reportsAmong(github, comments) {
    const reports = [];
    for (const comment of comments) {
        const record = readMarker(comment.body);
        if (record?.kind === 'run' && (await isHarness(github, comment.user)))
            reports.push({ comment, record });
    }
    return reports;
}


/***/ }),

/***/ 4487:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Cs: () => (/* binding */ getPull),
/* harmony export */   M2: () => (/* binding */ openPullFrom),
/* harmony export */   XO: () => (/* binding */ pullsFrom),
/* harmony export */   iR: () => (/* binding */ setDraft),
/* harmony export */   lW: () => (/* binding */ pullSchema),
/* harmony export */   vJ: () => (/* binding */ userSchema),
/* harmony export */   w2: () => (/* binding */ isBot)
/* harmony export */ });
/* unused harmony exports isFork, diffOf */
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2047);

const userSchema = zod__WEBPACK_IMPORTED_MODULE_0__/* .object */ .Ikc({ login: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP(), type: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP().nullish() });
function isBot(user) {
    return user?.type === 'Bot' || (user?.login.endsWith('[bot]') ?? false);
}
const sideSchema = zod__WEBPACK_IMPORTED_MODULE_0__/* .object */ .Ikc({ ref: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP(), sha: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP(), repo: zod__WEBPACK_IMPORTED_MODULE_0__/* .object */ .Ikc({ full_name: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP() }).nullish() });
/** A pull request, as both the REST API and event payloads spell it. */
const pullSchema = zod__WEBPACK_IMPORTED_MODULE_0__/* .object */ .Ikc({
    number: zod__WEBPACK_IMPORTED_MODULE_0__/* .number */ .aig(),
    node_id: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP().nullish(),
    html_url: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP(),
    state: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP(),
    draft: zod__WEBPACK_IMPORTED_MODULE_0__/* .boolean */ .zMY().nullish(),
    merged_at: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP().nullish(),
    title: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP(),
    body: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP().nullish(),
    user: userSchema.nullish(),
    labels: zod__WEBPACK_IMPORTED_MODULE_0__/* .array */ .YOg(zod__WEBPACK_IMPORTED_MODULE_0__/* .object */ .Ikc({ name: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP() })).nullish(),
    head: sideSchema,
    base: sideSchema,
});
/** A deleted fork leaves no repository behind, and still counts as a fork. */
function isFork(pull) {
    return !pull.head.repo || pull.head.repo.full_name !== pull.base.repo?.full_name;
}
async function getPull(github, number) {
    return pullSchema.parse((await github.api.pulls.get({ ...github.repo, pull_number: number })).data);
}
/** Newest first. The filter is applied again here because some servers ignore it. */
async function pullsFrom(github, branch) {
    const query = { ...github.repo, head: `${github.repo.owner}:${branch}`, state: 'all', per_page: 100 };
    const pulls = zod__WEBPACK_IMPORTED_MODULE_0__/* .array */ .YOg(pullSchema).parse(await github.api.paginate(github.api.pulls.list, query));
    return pulls.filter((pull) => pull.head.ref === branch && !isFork(pull));
}
async function openPullFrom(github, branch) {
    return (await pullsFrom(github, branch)).find((pull) => pull.state === 'open');
}
/** Nothing where GitHub declines to make the diff, as it does for very large ones. */
async function diffOf(github, number) {
    const request = github.api.pulls.get({ ...github.repo, pull_number: number, mediaType: { format: 'diff' } });
    const diff = await request.then(({ data }) => data).catch(() => undefined);
    return typeof diff === 'string' ? diff : undefined;
}
async function setDraft(github, pull, draft) {
    const mutation = draft ? 'convertPullRequestToDraft' : 'markPullRequestReadyForReview';
    const query = `mutation ($id: ID!) { ${mutation}(input: { pullRequestId: $id }) { clientMutationId } }`;
    await github.graphql(query, { id: pull.node_id });
}


/***/ }),

/***/ 7010:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ky: () => (/* binding */ threadReplySchema),
/* harmony export */   ee: () => (/* binding */ tokensSchema),
/* harmony export */   kE: () => (/* binding */ stopReasonSchema),
/* harmony export */   kO: () => (/* binding */ todoSchema),
/* harmony export */   xI: () => (/* binding */ approvalSchema)
/* harmony export */ });
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2047);

const stopReasonSchema = zod__WEBPACK_IMPORTED_MODULE_0__/* ["enum"] */ .k5n(['finished', 'max_turns', 'max_cost', 'timeout', 'cancelled', 'error']);
const todoSchema = zod__WEBPACK_IMPORTED_MODULE_0__/* .object */ .Ikc({ text: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP(), status: zod__WEBPACK_IMPORTED_MODULE_0__/* ["enum"] */ .k5n(['pending', 'in_progress', 'done']) });
/** A call that an `ask` rule held back. `input` is its canonical JSON. */
const approvalSchema = zod__WEBPACK_IMPORTED_MODULE_0__/* .object */ .Ikc({ id: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP().regex(/^[\da-f]{8}$/), tool: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP(), input: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP() });
const threadReplySchema = zod__WEBPACK_IMPORTED_MODULE_0__/* .object */ .Ikc({ commentId: zod__WEBPACK_IMPORTED_MODULE_0__/* .number */ .aig(), body: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP(), resolved: zod__WEBPACK_IMPORTED_MODULE_0__/* .boolean */ .zMY() });
const amount = zod__WEBPACK_IMPORTED_MODULE_0__/* .number */ .aig().nonnegative();
const tokensSchema = zod__WEBPACK_IMPORTED_MODULE_0__/* .object */ .Ikc({ input: amount, cacheWrite: amount, cacheRead: amount, output: amount });


/***/ }),

/***/ 5554:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Si: () => (/* binding */ transcriptWriter),
/* harmony export */   lb: () => (/* binding */ readTranscript)
/* harmony export */ });
/* unused harmony export TRANSCRIPT_VERSION */
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(3024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(5928);


const TRANSCRIPT_VERSION = 1;
/** JSON Lines: a header, then one event a line. Each is written at once, so a kill loses none. */
function transcriptWriter(file) {
    const descriptor = node_fs__WEBPACK_IMPORTED_MODULE_0___default().openSync(file, 'a');
    const append = (line) => node_fs__WEBPACK_IMPORTED_MODULE_0___default().appendFileSync(descriptor, `${JSON.stringify(line)}\n`);
    if (node_fs__WEBPACK_IMPORTED_MODULE_0___default().fstatSync(descriptor).size === 0)
        append({ type: 'transcript', version: TRANSCRIPT_VERSION });
    return (event) => append({ at: new Date().toISOString(), ...event });
}
function parseLine(line) {
    try {
        return JSON.parse(line) ?? undefined;
    }
    catch {
        return undefined;
    }
}
/** `damaged` counts the lines that could not be read, such as a last one that was cut short. */
function readTranscript(file) {
    const lines = new TextDecoder().decode(node_fs__WEBPACK_IMPORTED_MODULE_0___default().readFileSync(file)).split('\n');
    const [header, ...rest] = lines.filter((line) => line.trim()).map(parseLine);
    if (header?.type !== 'transcript')
        throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Problem */ .AF(`${file} is not a transcript. Use the file that transcript_path names.`);
    if (header.version !== TRANSCRIPT_VERSION) {
        throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Problem */ .AF(`${file} has format version ${String(header.version)}. Use a newer release of Patchbay to read it.`);
    }
    const events = rest.filter((line) => typeof line?.type === 'string');
    return { events, damaged: rest.length - events.length };
}


/***/ }),

/***/ 7841:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

__webpack_require__.r(__webpack_exports__);
/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   recover: () => (/* binding */ recover)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(3024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _journal_notes_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(626);
/* harmony import */ var _report_transcript_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(5554);
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(5928);
/* harmony import */ var _checkpoint_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(3099);
/* harmony import */ var _deliver_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(4958);






async function salvage(run) {
    const { route } = run.state;
    // The transcript is written as things happen, so it knows the cost and the to-dos better than the checkpoint does.
    run.notes = (0,_report_transcript_js__WEBPACK_IMPORTED_MODULE_2__/* .readTranscript */ .lb)(run.folder.transcript).events.reduce(_journal_notes_js__WEBPACK_IMPORTED_MODULE_1__/* .withEvent */ .Rn, _journal_notes_js__WEBPACK_IMPORTED_MODULE_1__/* .NO_NOTES */ .Mj);
    const proposal = route && (await (0,_checkpoint_js__WEBPACK_IMPORTED_MODULE_3__/* .recoverProposal */ .R)(run.folder, (await run.repo()).worktree));
    if (!route || !proposal)
        throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_5__/* .Problem */ .AF('It was cancelled or killed before any work was done. Ask again.');
    return (0,_deliver_js__WEBPACK_IMPORTED_MODULE_4__/* .deliver */ .c)(run, run.notes.model ? { ...proposal, notes: run.notes } : proposal, route);
}
/** Does whatever the main step left undone. Returns the outcome if the main step never reached one. */
async function recover(run) {
    const { record, outcome: known } = run.state;
    if (node_fs__WEBPACK_IMPORTED_MODULE_0___default().existsSync(run.folder.store))
        await (await run.repo()).worktree?.recover();
    if (!record)
        return undefined;
    const outcome = known ?? (await salvage(run).catch((error) => run.failure(error)));
    await run.finish(outcome);
    return known ? undefined : outcome;
}


/***/ }),

/***/ 1163:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   L: () => (/* binding */ spansOf),
/* harmony export */   v: () => (/* binding */ rewrite)
/* harmony export */ });
/* harmony import */ var mdast_util_from_markdown__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(3825);

/** The outermost nodes of the given types, in order, with their places in `markdown`. */
function spansOf(markdown, types) {
    const spans = [];
    const pending = [(0,mdast_util_from_markdown__WEBPACK_IMPORTED_MODULE_0__/* .fromMarkdown */ .Y)(markdown)];
    for (let node = pending.pop(); node; node = pending.pop()) {
        if (types.includes(node.type)) {
            spans.push({ node, start: node.position?.start.offset ?? 0, end: node.position?.end.offset ?? 0 });
        }
        else if ('children' in node) {
            pending.push(...node.children.toReversed());
        }
    }
    return spans;
}
/** Rewrites the spans with `inside`, and the text between them with `outside`. */
function rewrite(markdown, spans, inside, outside = (source) => source) {
    let result = '';
    let position = 0;
    for (const { node, start, end } of spans) {
        result += outside(markdown.slice(position, start)) + inside(markdown.slice(start, end), node);
        position = end;
    }
    return result + outside(markdown.slice(position));
}


/***/ }),

/***/ 1267:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  E: () => (/* binding */ Octokit)
});

// EXTERNAL MODULE: ./node_modules/@octokit/core/dist-src/index.js + 13 modules
var dist_src = __webpack_require__(5194);
;// CONCATENATED MODULE: ./node_modules/@octokit/plugin-request-log/dist-src/version.js
const VERSION = "6.0.0";


;// CONCATENATED MODULE: ./node_modules/@octokit/plugin-request-log/dist-src/index.js

function requestLog(octokit) {
  octokit.hook.wrap("request", (request, options) => {
    octokit.log.debug("request", options);
    const start = Date.now();
    const requestOptions = octokit.request.endpoint.parse(options);
    const path = requestOptions.url.replace(options.baseUrl, "");
    return request(options).then((response) => {
      const requestId = response.headers["x-github-request-id"];
      octokit.log.info(
        `${requestOptions.method} ${path} - ${response.status} with id ${requestId} in ${Date.now() - start}ms`
      );
      return response;
    }).catch((error) => {
      const requestId = error.response?.headers["x-github-request-id"] || "UNKNOWN";
      octokit.log.error(
        `${requestOptions.method} ${path} - ${error.status} with id ${requestId} in ${Date.now() - start}ms`
      );
      throw error;
    });
  });
}
requestLog.VERSION = VERSION;


// EXTERNAL MODULE: ./node_modules/@octokit/plugin-paginate-rest/dist-bundle/index.js
var dist_bundle = __webpack_require__(3779);
// EXTERNAL MODULE: ./node_modules/@octokit/plugin-rest-endpoint-methods/dist-src/index.js + 3 modules
var plugin_rest_endpoint_methods_dist_src = __webpack_require__(9210);
;// CONCATENATED MODULE: ./node_modules/@octokit/rest/dist-src/version.js
const version_VERSION = "22.0.1";


;// CONCATENATED MODULE: ./node_modules/@octokit/rest/dist-src/index.js





const Octokit = dist_src/* Octokit */.E.plugin(requestLog, plugin_rest_endpoint_methods_dist_src/* legacyRestEndpointMethods */.T, dist_bundle/* paginateRest */.ud).defaults(
  {
    userAgent: `octokit-rest.js/${version_VERSION}`
  }
);



/***/ }),

/***/ 4995:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  Ay: () => (/* binding */ pRetry)
});

// UNUSED EXPORTS: AbortError, makeRetriable

;// CONCATENATED MODULE: ./node_modules/is-network-error/index.js
const objectToString = Object.prototype.toString;

const isError = value => objectToString.call(value) === '[object Error]';

const errorMessages = new Set([
	'network error', // Chrome
	'NetworkError when attempting to fetch resource.', // Firefox
	'The Internet connection appears to be offline.', // Safari 16
	'Network request failed', // `cross-fetch`
	'fetch failed', // Undici (Node.js)
	'terminated', // Undici (Node.js)
	' A network error occurred.', // Bun (WebKit)
	'Network connection lost', // Cloudflare Workers (fetch)
]);

function isNetworkError(error) {
	const isValid = error
		&& isError(error)
		&& error.name === 'TypeError'
		&& typeof error.message === 'string';

	if (!isValid) {
		return false;
	}

	const {message, stack} = error;

	// Safari 17+ has generic message but no stack for network errors
	if (message === 'Load failed' || (message.startsWith('Load failed (') && message.endsWith(')'))) {
		return stack === undefined
			// Sentry adds its own stack trace to the fetch error, so also check for that
			|| '__sentry_captured__' in error;
	}

	// Deno network errors start with specific text
	if (message.startsWith('error sending request for url')) {
		return true;
	}

	// Chrome: exact "Failed to fetch" or with hostname: "Failed to fetch (example.com)"
	if (message === 'Failed to fetch' || (message.startsWith('Failed to fetch (') && message.endsWith(')'))) {
		return true;
	}

	// Standard network error messages
	return errorMessages.has(message);
}

;// CONCATENATED MODULE: ./node_modules/p-retry/index.js


function validateRetries(retries) {
	if (typeof retries === 'number') {
		if (retries < 0) {
			throw new TypeError('Expected `retries` to be a non-negative number.');
		}

		if (Number.isNaN(retries)) {
			throw new TypeError('Expected `retries` to be a valid number or Infinity, got NaN.');
		}
	} else if (retries !== undefined) {
		throw new TypeError('Expected `retries` to be a number or Infinity.');
	}
}

function validateNumberOption(name, value, {min = 0, allowInfinity = false} = {}) {
	if (value === undefined) {
		return;
	}

	if (typeof value !== 'number' || Number.isNaN(value)) {
		throw new TypeError(`Expected \`${name}\` to be a number${allowInfinity ? ' or Infinity' : ''}.`);
	}

	if (!allowInfinity && !Number.isFinite(value)) {
		throw new TypeError(`Expected \`${name}\` to be a finite number.`);
	}

	if (value < min) {
		throw new TypeError(`Expected \`${name}\` to be \u2265 ${min}.`);
	}
}

class AbortError extends Error {
	constructor(message) {
		super();

		if (message instanceof Error) {
			this.originalError = message;
			({message} = message);
		} else {
			this.originalError = new Error(message);
			this.originalError.stack = this.stack;
		}

		this.name = 'AbortError';
		this.message = message;
	}
}

function calculateDelay(retriesConsumed, options) {
	const attempt = Math.max(1, retriesConsumed + 1);
	const random = options.randomize ? (Math.random() + 1) : 1;

	let timeout = Math.round(random * options.minTimeout * (options.factor ** (attempt - 1)));
	timeout = Math.min(timeout, options.maxTimeout);

	return timeout;
}

function calculateRemainingTime(start, max) {
	if (!Number.isFinite(max)) {
		return max;
	}

	return max - (performance.now() - start);
}

async function onAttemptFailure({error, attemptNumber, retriesConsumed, startTime, options}) {
	const normalizedError = error instanceof Error
		? error
		: new TypeError(`Non-error was thrown: "${error}". You should only throw errors.`);

	if (normalizedError instanceof AbortError) {
		throw normalizedError.originalError;
	}

	const retriesLeft = Number.isFinite(options.retries)
		? Math.max(0, options.retries - retriesConsumed)
		: options.retries;

	const maxRetryTime = options.maxRetryTime ?? Number.POSITIVE_INFINITY;

	const context = Object.freeze({
		error: normalizedError,
		attemptNumber,
		retriesLeft,
		retriesConsumed,
	});

	await options.onFailedAttempt(context);

	if (calculateRemainingTime(startTime, maxRetryTime) <= 0) {
		throw normalizedError;
	}

	const consumeRetry = await options.shouldConsumeRetry(context);

	const remainingTime = calculateRemainingTime(startTime, maxRetryTime);

	if (remainingTime <= 0 || retriesLeft <= 0) {
		throw normalizedError;
	}

	if (normalizedError instanceof TypeError && !isNetworkError(normalizedError)) {
		if (consumeRetry) {
			throw normalizedError;
		}

		options.signal?.throwIfAborted();
		return false;
	}

	if (!await options.shouldRetry(context)) {
		throw normalizedError;
	}

	if (!consumeRetry) {
		options.signal?.throwIfAborted();
		return false;
	}

	const delayTime = calculateDelay(retriesConsumed, options);
	const finalDelay = Math.min(delayTime, remainingTime);

	options.signal?.throwIfAborted();

	if (finalDelay > 0) {
		await new Promise((resolve, reject) => {
			const onAbort = () => {
				clearTimeout(timeoutToken);
				options.signal?.removeEventListener('abort', onAbort);
				reject(options.signal.reason);
			};

			const timeoutToken = setTimeout(() => {
				options.signal?.removeEventListener('abort', onAbort);
				resolve();
			}, finalDelay);

			if (options.unref) {
				timeoutToken.unref?.();
			}

			options.signal?.addEventListener('abort', onAbort, {once: true});
		});
	}

	options.signal?.throwIfAborted();

	return true;
}

async function pRetry(input, options = {}) {
	options = {...options};

	validateRetries(options.retries);

	if (Object.hasOwn(options, 'forever')) {
		throw new Error('The `forever` option is no longer supported. For many use-cases, you can set `retries: Infinity` instead.');
	}

	options.retries ??= 10;
	options.factor ??= 2;
	options.minTimeout ??= 1000;
	options.maxTimeout ??= Number.POSITIVE_INFINITY;
	options.maxRetryTime ??= Number.POSITIVE_INFINITY;
	options.randomize ??= false;
	options.onFailedAttempt ??= () => {};
	options.shouldRetry ??= () => true;
	options.shouldConsumeRetry ??= () => true;

	// Validate numeric options and normalize edge cases
	validateNumberOption('factor', options.factor, {min: 0, allowInfinity: false});
	validateNumberOption('minTimeout', options.minTimeout, {min: 0, allowInfinity: false});
	validateNumberOption('maxTimeout', options.maxTimeout, {min: 0, allowInfinity: true});
	validateNumberOption('maxRetryTime', options.maxRetryTime, {min: 0, allowInfinity: true});

	// Treat non-positive factor as 1 to avoid zero backoff or negative behavior
	if (!(options.factor > 0)) {
		options.factor = 1;
	}

	options.signal?.throwIfAborted();

	let attemptNumber = 0;
	let retriesConsumed = 0;
	const startTime = performance.now();

	while (Number.isFinite(options.retries) ? retriesConsumed <= options.retries : true) {
		attemptNumber++;

		try {
			options.signal?.throwIfAborted();

			const result = await input(attemptNumber);

			options.signal?.throwIfAborted();

			return result;
		} catch (error) {
			if (await onAttemptFailure({
				error,
				attemptNumber,
				retriesConsumed,
				startTime,
				options,
			})) {
				retriesConsumed++;
			}
		}
	}

	// Should not reach here, but in case it does, throw an error
	throw new Error('Retry attempts exhausted without throwing an error.');
}

function makeRetriable(function_, options) {
	return function (...arguments_) {
		return pRetry(() => function_.apply(this, arguments_), options);
	};
}


/***/ })

};
