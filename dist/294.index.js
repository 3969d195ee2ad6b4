export const id = 294;
export const ids = [294];
export const modules = {

/***/ 1916:
/***/ ((__unused_webpack_module, exports) => {

var __webpack_unused_export__;

__webpack_unused_export__ = true;
exports.Io = exports.kp = void 0;
var peq = new Uint32Array(0x10000);
var myers_32 = function (a, b) {
    var n = a.length;
    var m = b.length;
    var lst = 1 << (n - 1);
    var pv = -1;
    var mv = 0;
    var sc = n;
    var i = n;
    while (i--) {
        peq[a.charCodeAt(i)] |= 1 << i;
    }
    for (i = 0; i < m; i++) {
        var eq = peq[b.charCodeAt(i)];
        var xv = eq | mv;
        eq |= ((eq & pv) + pv) ^ pv;
        mv |= ~(eq | pv);
        pv &= eq;
        if (mv & lst) {
            sc++;
        }
        if (pv & lst) {
            sc--;
        }
        mv = (mv << 1) | 1;
        pv = (pv << 1) | ~(xv | mv);
        mv &= xv;
    }
    i = n;
    while (i--) {
        peq[a.charCodeAt(i)] = 0;
    }
    return sc;
};
var myers_x = function (b, a) {
    var n = a.length;
    var m = b.length;
    var mhc = [];
    var phc = [];
    var hsize = Math.ceil(n / 32);
    var vsize = Math.ceil(m / 32);
    for (var i = 0; i < hsize; i++) {
        phc[i] = -1;
        mhc[i] = 0;
    }
    var j = 0;
    for (; j < vsize - 1; j++) {
        var mv_1 = 0;
        var pv_1 = -1;
        var start_1 = j * 32;
        var vlen_1 = Math.min(32, m) + start_1;
        for (var k = start_1; k < vlen_1; k++) {
            peq[b.charCodeAt(k)] |= 1 << k;
        }
        for (var i = 0; i < n; i++) {
            var eq = peq[a.charCodeAt(i)];
            var pb = (phc[(i / 32) | 0] >>> i) & 1;
            var mb = (mhc[(i / 32) | 0] >>> i) & 1;
            var xv = eq | mv_1;
            var xh = ((((eq | mb) & pv_1) + pv_1) ^ pv_1) | eq | mb;
            var ph = mv_1 | ~(xh | pv_1);
            var mh = pv_1 & xh;
            if ((ph >>> 31) ^ pb) {
                phc[(i / 32) | 0] ^= 1 << i;
            }
            if ((mh >>> 31) ^ mb) {
                mhc[(i / 32) | 0] ^= 1 << i;
            }
            ph = (ph << 1) | pb;
            mh = (mh << 1) | mb;
            pv_1 = mh | ~(xv | ph);
            mv_1 = ph & xv;
        }
        for (var k = start_1; k < vlen_1; k++) {
            peq[b.charCodeAt(k)] = 0;
        }
    }
    var mv = 0;
    var pv = -1;
    var start = j * 32;
    var vlen = Math.min(32, m - start) + start;
    for (var k = start; k < vlen; k++) {
        peq[b.charCodeAt(k)] |= 1 << k;
    }
    var score = m;
    for (var i = 0; i < n; i++) {
        var eq = peq[a.charCodeAt(i)];
        var pb = (phc[(i / 32) | 0] >>> i) & 1;
        var mb = (mhc[(i / 32) | 0] >>> i) & 1;
        var xv = eq | mv;
        var xh = ((((eq | mb) & pv) + pv) ^ pv) | eq | mb;
        var ph = mv | ~(xh | pv);
        var mh = pv & xh;
        score += (ph >>> (m - 1)) & 1;
        score -= (mh >>> (m - 1)) & 1;
        if ((ph >>> 31) ^ pb) {
            phc[(i / 32) | 0] ^= 1 << i;
        }
        if ((mh >>> 31) ^ mb) {
            mhc[(i / 32) | 0] ^= 1 << i;
        }
        ph = (ph << 1) | pb;
        mh = (mh << 1) | mb;
        pv = mh | ~(xv | ph);
        mv = ph & xv;
    }
    for (var k = start; k < vlen; k++) {
        peq[b.charCodeAt(k)] = 0;
    }
    return score;
};
var distance = function (a, b) {
    if (a.length < b.length) {
        var tmp = b;
        b = a;
        a = tmp;
    }
    if (b.length === 0) {
        return a.length;
    }
    if (a.length <= 32) {
        return myers_32(a, b);
    }
    return myers_x(a, b);
};
exports.Io = distance;
var closest = function (str, arr) {
    var min_distance = Infinity;
    var min_index = 0;
    for (var i = 0; i < arr.length; i++) {
        var dist = distance(str, arr[i]);
        if (dist < min_distance) {
            min_distance = dist;
            min_index = i;
        }
    }
    return arr[min_index];
};
exports.kp = closest;


/***/ }),

/***/ 3294:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  main: () => (/* binding */ main)
});

// EXTERNAL MODULE: external "node:os"
var external_node_os_ = __webpack_require__(8161);
var external_node_os_default = /*#__PURE__*/__webpack_require__.n(external_node_os_);
// EXTERNAL MODULE: ./node_modules/@actions/core/lib/core.js + 14 modules
var core = __webpack_require__(6421);
// EXTERNAL MODULE: ./src/run/folder.ts
var run_folder = __webpack_require__(8705);
// EXTERNAL MODULE: ./src/run/host.ts
var run_host = __webpack_require__(9327);
// EXTERNAL MODULE: ./src/git/checkout.ts
var checkout = __webpack_require__(8106);
// EXTERNAL MODULE: ./src/settings/load.ts
var load = __webpack_require__(4037);
// EXTERNAL MODULE: ./src/settings/schema.ts + 1 modules
var schema = __webpack_require__(513);
// EXTERNAL MODULE: ./src/task/request.ts + 1 modules
var request = __webpack_require__(5408);
;// CONCATENATED MODULE: ./src/run/screen.ts




/** Events whose `GITHUB_SHA` is the head of the default branch. */
const ON_DEFAULT_BRANCH = ['issue_comment', 'issues', 'workflow_run'];
/** The settings file in that commit: text, nothing if there is none, or `null` if the checkout cannot tell. */
async function localSettings({ event, workspace, env }) {
    const commit = env.GITHUB_SHA ?? '';
    if (!ON_DEFAULT_BRANCH.includes(event.name) || !(0,checkout/* hasCheckout */.tp)(workspace) || !/^\w{40}$/.test(commit))
        return null;
    const git = (0,checkout/* gitIn */.uM)(workspace, env).with({ GIT_NO_LAZY_FETCH: '1' });
    try {
        const [mode, , blob] = (await git.text(['ls-tree', commit, '--', schema/* SETTINGS_FILE */.tP])).split(/\s/);
        if (!blob)
            return undefined;
        return mode === '120000' ? null : await git.text(['cat-file', 'blob', blob]);
    }
    catch {
        return null;
    }
}
/**
 * Whether the event is certainly not for us, decided without a request. It can only turn an event away:
 * one that passes is judged again, by settings fetched from GitHub.
 */
async function isCertainlyNotForUs(host) {
    if (!(0,request/* isKnownEvent */._)(host.event))
        return true;
    if ((0,request/* requestFrom */.S)(host.event, (0,load/* loadTriggerSettings */.IE)(undefined, host.inputs)))
        return false;
    const file = await localSettings(host);
    return file !== null && !(0,request/* requestFrom */.S)(host.event, (0,load/* loadTriggerSettings */.IE)(file, host.inputs));
}

// EXTERNAL MODULE: ./src/runner.ts + 1 modules
var runner = __webpack_require__(5856);
;// CONCATENATED MODULE: ./src/action.ts






async function main(distDir) {
    const host = (0,runner/* readHost */.rk)(distDir);
    if (await isCertainlyNotForUs(host)) {
        await (0,runner/* tellRunner */.sd)({ outputs: { result: 'skipped' }, message: 'This event asks nothing of Patchbay.' });
        return 0;
    }
    const [{ Run }, { runJob }] = await Promise.all([Promise.all(/* import() */[__webpack_require__.e(457), __webpack_require__.e(405), __webpack_require__.e(737)]).then(__webpack_require__.bind(__webpack_require__, 6737)), Promise.all(/* import() */[__webpack_require__.e(457), __webpack_require__.e(6), __webpack_require__.e(959), __webpack_require__.e(405), __webpack_require__.e(84), __webpack_require__.e(112)]).then(__webpack_require__.bind(__webpack_require__, 2112))]);
    const folder = run_folder/* RunFolder */.E.createIn(process.env.RUNNER_TEMP ?? external_node_os_default().tmpdir());
    core/* saveState */.LZ(runner/* FOLDER_STATE */.R5, folder.root);
    const run = new Run(host, folder, fetch);
    const outcome = await runJob(run).catch((error) => run.failure(error));
    await run.finish(outcome);
    await (0,runner/* tellRunner */.sd)({ ...outcome, outputs: { ...outcome.outputs, transcript_path: folder.transcript } });
    return (0,run_host/* hasFailed */.W)(outcome) ? 1 : 0;
}


/***/ }),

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

/***/ 4037:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   IE: () => (/* binding */ loadTriggerSettings),
/* harmony export */   M5: () => (/* binding */ loadSettings),
/* harmony export */   Vt: () => (/* binding */ loadRunInputs)
/* harmony export */ });
/* harmony import */ var fastest_levenshtein__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(1916);
/* harmony import */ var yaml__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8815);
/* harmony import */ var _text_clip_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(9893);
/* harmony import */ var _text_format_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(8488);
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(5928);
/* harmony import */ var _schema_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(513);






const LARGEST_FILE = 256 * 1024;
function given(inputs, shape) {
    const pairs = Object.keys(shape).map((name) => [name, inputs[name]?.trim() ?? '']);
    return Object.fromEntries(pairs.filter(([, text]) => text));
}
function parseFile(file) {
    if (file && file.length > LARGEST_FILE)
        throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Problem */ .AF(`${_schema_js__WEBPACK_IMPORTED_MODULE_2__/* .SETTINGS_FILE */ .tP} is larger than 256 kB. Make it shorter.`);
    let data;
    try {
        data = (0,yaml__WEBPACK_IMPORTED_MODULE_1__/* .parse */ .qg)(file ?? '', { logLevel: 'error', merge: true }) ?? {};
    }
    catch (error) {
        throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Problem */ .AF(`${_schema_js__WEBPACK_IMPORTED_MODULE_2__/* .SETTINGS_FILE */ .tP} is not valid YAML. Mend it on the default branch.\n${(0,_text_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .messageOf */ .bD)(error).trim()}`);
    }
    if (typeof data !== 'object' || Array.isArray(data)) {
        throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Problem */ .AF(`${_schema_js__WEBPACK_IMPORTED_MODULE_2__/* .SETTINGS_FILE */ .tP} must hold \`key: value\` lines, such as \`verify: npm test\`.`);
    }
    // A key with nothing after it, as is left when its items are commented out, counts as unset.
    return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null));
}
function merge(file, inputs) {
    const fromInputs = given(inputs, _schema_js__WEBPACK_IMPORTED_MODULE_2__/* .sharedSettings */ .VA);
    for (const name of ['verify', 'setup']) {
        if (typeof fromInputs[name] === 'string')
            fromInputs[name] = (0,_text_format_js__WEBPACK_IMPORTED_MODULE_4__/* .listedLines */ .vU)(fromInputs[name]);
    }
    return { ...file, ...fromInputs };
}
function unknownKey(key, parent) {
    if (parent.length > 0)
        return `${parent.join('.')} has an unknown key "${key}". Remove it or mend its spelling.`;
    if (key in _schema_js__WEBPACK_IMPORTED_MODULE_2__/* .runInputs */ .HM)
        return `"${key}" is an input of the action. Move it to the workflow, under \`with:\`.`;
    const nearest = (0,fastest_levenshtein__WEBPACK_IMPORTED_MODULE_0__/* .closest */ .kp)(key, Object.keys(_schema_js__WEBPACK_IMPORTED_MODULE_2__/* .settingsSchema */ .dP.shape));
    const remedy = (0,fastest_levenshtein__WEBPACK_IMPORTED_MODULE_0__/* .distance */ .Io)(key.toLowerCase(), nearest) <= 4 ? `Did you mean "${nearest}"?` : 'Remove it.';
    return `unknown key "${key}". ${remedy}`;
}
function explain(issue, source) {
    if (issue.code === 'unrecognized_keys')
        return issue.keys.map((key) => `${source}: ${unknownKey(key, issue.path)}`);
    const message = issue.code === 'invalid_key' ? (issue.issues[0]?.message ?? issue.message) : issue.message;
    const isScalar = issue.input !== undefined && typeof issue.input !== 'object';
    const found = isScalar ? ` It is ${(0,_text_clip_js__WEBPACK_IMPORTED_MODULE_5__/* .keepStart */ .Og)(JSON.stringify(issue.input), 80)}.` : '';
    return [`${source}: ${issue.path.join('.')} ${message.replace(/^Invalid input: expected/, 'must be a(n)')}.${found}`];
}
function validated(schema, data, source) {
    const result = schema.safeParse(data, { reportInput: true });
    if (result.success)
        return result.data;
    throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Problem */ .AF(result.error.issues
        .flatMap((issue) => explain(issue, source))
        .slice(0, 10)
        .join('\n'));
}
function loadRunInputs(inputs) {
    return validated(_schema_js__WEBPACK_IMPORTED_MODULE_2__/* .runInputsSchema */ .C6, given(inputs, _schema_js__WEBPACK_IMPORTED_MODULE_2__/* .runInputs */ .HM), 'Input');
}
function loadSettings(file, inputs = {}) {
    const data = parseFile(file);
    // The file is checked alone, so that a mistake in it shows even where an input overrides it.
    const fromFile = validated(_schema_js__WEBPACK_IMPORTED_MODULE_2__/* .settingsSchema */ .dP, data, _schema_js__WEBPACK_IMPORTED_MODULE_2__/* .SETTINGS_FILE */ .tP);
    const settings = validated(_schema_js__WEBPACK_IMPORTED_MODULE_2__/* .settingsSchema */ .dP, merge(data, inputs), 'Input');
    return { ...settings, protected_paths: [...new Set([...fromFile.protected_paths, ...settings.protected_paths])] };
}
const TRIGGER_KEYS = ['trigger_phrase', 'trigger_label', 'branch_prefix', 'allowed_bots'];
/** Never fails: a mistake in the settings is reported to someone who asked for a run, not under every comment. */
function loadTriggerSettings(file, inputs) {
    let data;
    try {
        data = merge(parseFile(file), inputs);
    }
    catch {
        data = merge({}, inputs);
    }
    const valueOf = (key) => _schema_js__WEBPACK_IMPORTED_MODULE_2__/* .sharedSettings */ .VA[key].safeParse(data[key]).data ?? _schema_js__WEBPACK_IMPORTED_MODULE_2__/* .sharedSettings */ .VA[key].parse(undefined);
    return Object.fromEntries(TRIGGER_KEYS.map((key) => [key, valueOf(key)]));
}


/***/ }),

/***/ 5408:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  _: () => (/* binding */ isKnownEvent),
  S: () => (/* binding */ requestFrom)
});

// EXTERNAL MODULE: ./node_modules/zod/v4/classic/schemas.js + 5 modules
var schemas = __webpack_require__(2047);
// EXTERNAL MODULE: ./src/github/comments.ts
var comments = __webpack_require__(6645);
// EXTERNAL MODULE: ./src/github/markers.ts
var markers = __webpack_require__(3400);
// EXTERNAL MODULE: ./src/github/pulls.ts
var pulls = __webpack_require__(4487);
// EXTERNAL MODULE: ./src/text/markdown-tree.ts
var markdown_tree = __webpack_require__(1163);
;// CONCATENATED MODULE: ./src/task/command.ts

const QUOTING_HTML = /<!--[^]*?(?:-->|$)|<(pre|code|blockquote)\b[^]*?(?:<\/\1>|$)/gi;
/** Blanks code and comments. A quoted line needs no such care, because it begins with `>`. */
function spokenLines(body) {
    const blank = (source) => source.replace(/[^\n]/g, '_');
    const text = body.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    const withoutCode = (0,markdown_tree/* rewrite */.v)(text, (0,markdown_tree/* spansOf */.L)(text, ['code', 'inlineCode']), blank);
    return withoutCode.replace(QUOTING_HTML, blank).split('\n');
}
/** The first line that begins with the phrase, outside quotes and code. */
function findCommand(body, phrase) {
    const wanted = phrase.toLowerCase();
    if (!body?.toLowerCase().includes(wanted))
        return undefined;
    for (const line of spokenLines(body).map((text) => text.trim())) {
        const rest = line.slice(phrase.length);
        if (line.toLowerCase().startsWith(wanted) && /^[:,]?(\s|$)/.test(rest)) {
            return { verb: 'fix', argument: rest.replace(/^[:,]/, '').trim() };
        }
    }
    return undefined;
}

;// CONCATENATED MODULE: ./src/task/request.ts
// From an event to a request. This asks nothing of GitHub, so an event that is not for us costs nothing.





const FIX = { verb: 'fix', argument: '' };
const issueSchema = schemas/* object */.Ikc({
    number: schemas/* number */.aig(),
    title: schemas/* string */.YjP(),
    body: schemas/* string */.YjP().nullish(),
    user: pulls/* userSchema */.vJ.nullish(),
    updated_at: schemas/* string */.YjP(),
    pull_request: schemas/* object */.Ikc({}).nullish(),
});
function threadOf(issue, isPull = Boolean(issue.pull_request)) {
    return { number: issue.number, title: issue.title, body: issue.body ?? '', author: issue.user?.login, isPull };
}
function reader(schema, read) {
    return (payload, settings) => {
        const parsed = schema.safeParse(payload);
        return parsed.success ? read(parsed.data, settings) : undefined;
    };
}
const fromComment = reader(schemas/* object */.Ikc({ action: schemas/* literal */.euz('created'), issue: issueSchema, comment: comments/* commentSchema */.X3 }), ({ issue, comment }, settings) => {
    const command = findCommand(comment.body, settings.trigger_phrase);
    // With a personal token the harness's own comments come from someone who may ask.
    if (!command || !comment.user || (0,markers/* readMarker */.t7)(comment.body) || issue.pull_request)
        return undefined;
    const key = `comment:${comment.id}`;
    const source = { kind: 'comment', id: comment.id };
    const text = comment.body ?? '';
    return {
        key,
        delivery: key,
        source,
        actor: comment.user,
        at: comment.created_at,
        thread: threadOf(issue),
        command,
        text,
    };
});
const fromLabel = reader(schemas/* object */.Ikc({
    action: schemas/* literal */.euz('labeled'),
    issue: issueSchema,
    label: schemas/* object */.Ikc({ name: schemas/* string */.YjP() }),
    sender: pulls/* userSchema */.vJ,
}), ({ issue, label, sender }, settings) => {
    if (label.name.toLowerCase() !== settings.trigger_label.toLowerCase())
        return undefined;
    const [key, at] = [`label:${issue.number}:${issue.updated_at}`, issue.updated_at];
    return {
        key,
        delivery: key,
        source: { kind: 'label' },
        actor: sender,
        at,
        thread: threadOf(issue),
        command: FIX,
        text: '',
    };
});
const READERS = new Map([
    ['issue_comment', fromComment],
    ['issues', fromLabel],
]);
function isKnownEvent(event) {
    return READERS.has(event.name);
}
function requestFrom(event, settings) {
    return READERS.get(event.name)?.(event.payload, settings);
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


/***/ })

};
