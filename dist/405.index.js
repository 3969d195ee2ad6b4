export const id = 405;
export const ids = [405];
export const modules = {

/***/ 2337:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   F: () => (/* binding */ SUBMODULE_MODE),
/* harmony export */   i: () => (/* binding */ Store)
/* harmony export */ });
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7598);
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_crypto__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(3024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(6760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_2___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_2__);
/* harmony import */ var _checkout_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8106);
/* harmony import */ var _git_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(308);





const SUBMODULE_MODE = '160000';
const NO_OBJECT = '0'.repeat(40);
const SCRATCH_IDENTITY = { name: 'Patchbay', email: 'patchbay@localhost' };
function originConfig({ url, token }, partial) {
    const header = `AUTHORIZATION: basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
    return [
        ['remote.origin.url', url],
        ['remote.origin.promisor', String(partial)],
        // An empty value drops headers from other configuration, which would double this one.
        [`http.${url}.extraheader`, ''],
        [`http.${url}.extraheader`, header],
        ['http.lowSpeedLimit', '1'],
        ['http.lowSpeedTime', '120'],
    ];
}
/**
 * The harness's private repository. It borrows the checkout's objects and none of its configuration, so no hook,
 * filter or driver can run, and what it fetches leaves the depth of the user's clone alone.
 */
class Store {
    directory;
    checkout;
    git;
    constructor(directory, env, checkout, origin) {
        this.directory = directory;
        this.checkout = checkout;
        if (!node_fs__WEBPACK_IMPORTED_MODULE_1___default().existsSync(node_path__WEBPACK_IMPORTED_MODULE_2___default().join(directory, 'HEAD'))) {
            const borrowed = checkout ? [node_path__WEBPACK_IMPORTED_MODULE_2___default().join(checkout.commonDir, 'objects')] : [];
            (0,_checkout_js__WEBPACK_IMPORTED_MODULE_3__/* .writeGitFolder */ .ek)(directory, checkout?.head ?? 'ref: refs/heads/none', borrowed, checkout);
            node_fs__WEBPACK_IMPORTED_MODULE_1___default().mkdirSync(node_path__WEBPACK_IMPORTED_MODULE_2___default().join(directory, 'empty'));
            // Content alone decides what is binary, so a `-diff` attribute hides nothing from a search or a patch.
            node_fs__WEBPACK_IMPORTED_MODULE_1___default().writeFileSync(node_path__WEBPACK_IMPORTED_MODULE_2___default().join(directory, 'info/attributes'), '* !diff\n');
        }
        // Git reads attributes from the work tree, so object work gets an empty one.
        const empty = node_path__WEBPACK_IMPORTED_MODULE_2___default().join(directory, 'empty');
        const config = origin ? originConfig(origin, checkout?.partial ?? false) : [];
        this.git = new _git_js__WEBPACK_IMPORTED_MODULE_4__/* .Git */ .TU(env, empty, { env: { GIT_DIR: directory, GIT_WORK_TREE: empty }, config });
    }
    async hasCommit(sha) {
        const options = { accept: [1, 128], config: [['remote.origin.promisor', 'false']] };
        return (await this.git.text(['rev-parse', '-q', '--verify', `${sha}^{commit}`], options)) === sha;
    }
    treeOf(revision) {
        return this.git.text(['rev-parse', '--verify', `${revision}^{tree}`]);
    }
    messageOf(commit) {
        return this.git.text(['log', '-1', '--format=%B', commit]);
    }
    async mergeBase(one, other) {
        return (await this.git.text(['merge-base', one, other], { accept: [1] })) || undefined;
    }
    /** A file's bytes at a commit, or nothing if it is not there. */
    async fileAt(commit, file) {
        const [entry] = await this.git.fields(['ls-tree', '-z', commit, '--', file]);
        const [, type, oid = ''] = entry?.split(/\s/) ?? [];
        return type === 'blob' ? (await this.readBlobs([oid]))[0] : undefined;
    }
    async readBlobs(oids) {
        if (oids.length === 0)
            return [];
        const output = await this.git.bytes(['cat-file', '--batch'], { input: `${oids.join('\n')}\n` });
        let position = 0;
        return oids.map((oid) => {
            const start = output.indexOf('\n', position) + 1;
            const size = Number(output.toString('latin1', position, start).split(' ')[2]);
            if (Number.isNaN(size))
                throw new Error(`The object ${oid} is missing.`);
            position = start + size + 1;
            return output.subarray(start, start + size);
        });
    }
    async sizesOf(oids) {
        if (oids.length === 0)
            return [];
        const sizes = await this.git.text(['cat-file', '--batch-check=%(objectsize)'], { input: `${oids.join('\n')}\n` });
        return sizes.split('\n').map(Number);
    }
    async writeBlobs(blobs) {
        if (blobs.length === 0)
            return [];
        const commands = blobs.flatMap((blob, index) => [
            Buffer.from(`blob\nmark :${index + 1}\ndata ${blob.length}\n`),
            blob,
            Buffer.from(`\nget-mark :${index + 1}\n`),
        ]);
        return (await this.git.text(['fast-import', '--quiet'], { input: Buffer.concat(commands) })).split('\n');
    }
    /** Compares entries, never content, so no attribute or rename can hide a change. */
    async differences(from, to) {
        const fields = await this.git.fields([
            'diff-tree',
            '-r',
            '-z',
            '--no-renames',
            '--ignore-submodules=none',
            from,
            to,
        ]);
        const entry = (mode = '', oid = '') => (oid === NO_OBJECT ? undefined : { mode, oid });
        return Array.from({ length: fields.length / 2 }, (_, index) => {
            const [oldMode, newMode, oldOid, newOid] = (fields[index * 2] ?? '').slice(1).split(' ');
            return { path: fields[index * 2 + 1] ?? '', before: entry(oldMode, oldOid), after: entry(newMode, newOid) };
        });
    }
    async renames(from, to) {
        const fields = await this.git.fields(['diff-tree', '-r', '-z', '-M', '--diff-filter=R', '--name-status', from, to]);
        return Array.from({ length: fields.length / 3 }, (_, i) => [fields[i * 3 + 1] ?? '', fields[i * 3 + 2] ?? '']);
    }
    patch(from, to, ...options) {
        return this.git.bytes(['diff-tree', '-p', '-M', '--no-ext-diff', '--no-textconv', ...options, from, to]);
    }
    /** The tree of `base` with the given paths set or deleted. */
    treeWith(base, differences) {
        // Deletions go first, so that a file may take the place of a folder.
        const lines = differences
            .toSorted((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)))
            .map(({ path, after }) => `${after?.mode ?? 0} ${after?.oid ?? NO_OBJECT}\t${path}`);
        return this.withIndexOf(base, async (git) => {
            await git.text(['update-index', '-z', '--add', '--replace', '--index-info'], { input: (0,_git_js__WEBPACK_IMPORTED_MODULE_4__/* .nulSeparated */ .$Y)(lines) });
            return git.text(['write-tree', '--missing-ok']);
        });
    }
    async withIndexOf(tree, use) {
        const index = node_path__WEBPACK_IMPORTED_MODULE_2___default().join(this.directory, `index-${(0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.randomUUID)()}`);
        const git = this.git.with({ GIT_INDEX_FILE: index });
        try {
            await git.text(['read-tree', tree]);
            return await use(git);
        }
        finally {
            node_fs__WEBPACK_IMPORTED_MODULE_1___default().rmSync(index, { force: true });
        }
    }
    commit(tree, parents, message, { name, email } = SCRATCH_IDENTITY) {
        const env = {
            GIT_AUTHOR_NAME: name,
            GIT_AUTHOR_EMAIL: email,
            GIT_COMMITTER_NAME: name,
            GIT_COMMITTER_EMAIL: email,
        };
        return this.git.text(['commit-tree', tree, ...parents.flatMap((sha) => ['-p', sha])], { env, input: message });
    }
    /** Merges two commits without a work tree. The tree holds conflict markers in the files named. */
    async merge(ours, theirs) {
        const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
        const [tree = '', ...conflicts] = await this.git.fields(args, { accept: [1] });
        return { tree, conflicts };
    }
    /** Carries the change from `base` to `changed` over to `onto`. Returns nothing on a conflict. */
    async replay(base, changed, onto) {
        // Stand-in commits give git the merge base, which a shallow history may lack.
        const root = await this.commit(`${base}^{tree}`, [], 'base');
        const side = (revision) => this.commit(`${revision}^{tree}`, [root], 'side');
        const { tree, conflicts } = await this.merge(await side(onto), await side(changed));
        return conflicts.length === 0 ? tree : undefined;
    }
}


/***/ }),

/***/ 6584:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   F2: () => (/* binding */ unlessMissing),
/* harmony export */   JK: () => (/* binding */ NOT_REPEATED),
/* harmony export */   c2: () => (/* binding */ statusOf),
/* harmony export */   gq: () => (/* binding */ GitHub)
/* harmony export */ });
/* harmony import */ var node_timers_promises__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(8500);
/* harmony import */ var node_timers_promises__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_timers_promises__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _octokit_rest__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(1267);
/* harmony import */ var p_retry__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(4995);
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(5928);




const REQUEST_LIMIT_MS = 60_000;
const LONGEST_WAIT_MS = 5 * 60_000;
function statusOf(error) {
    return error?.status;
}
/** How long GitHub asks us to wait, if this failure is a rate limit. */
function rateLimitWait(error) {
    const failure = error;
    const headers = failure.response?.headers ?? failure.headers ?? {};
    const inGraphql = failure.errors?.some(({ type }) => type === 'RATE_LIMITED') ?? false;
    if (!inGraphql && failure.status !== 403 && failure.status !== 429)
        return undefined;
    if (headers['retry-after'])
        return Number(headers['retry-after']) * 1000;
    if (headers['x-ratelimit-remaining'] === '0') {
        return Math.max(0, Number(headers['x-ratelimit-reset']) * 1000 - Date.now()) + 1000;
    }
    return inGraphql || failure.status === 429 || /rate limit/i.test((0,_text_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .messageOf */ .bD)(error)) ? 60_000 : undefined;
}
/** Octokit reports a lost connection as status 500 too. */
function withRetries(attempt) {
    return (0,p_retry__WEBPACK_IMPORTED_MODULE_2__/* ["default"] */ .Ay)((number) => attempt(number > 1), {
        retries: 4,
        minTimeout: 500,
        shouldRetry: async ({ error }) => {
            const wait = rateLimitWait(error);
            if (wait === undefined)
                return (statusOf(error) ?? 0) >= 500;
            return wait <= LONGEST_WAIT_MS && (0,node_timers_promises__WEBPACK_IMPORTED_MODULE_0__.setTimeout)(wait, true);
        },
    });
}
/** Resolves to nothing where GitHub answers 404. */
async function unlessMissing(request) {
    try {
        return (await request).data;
    }
    catch (error) {
        if (statusOf(error) === 404)
            return undefined;
        throw error;
    }
}
/** Spread into a request that `GitHub.createOnce` repeats for itself. */
const NOT_REPEATED = { request: { notRepeated: true } };
/** One repository's API, with rate limits and passing faults waited out. */
class GitHub {
    repository;
    fetch;
    api;
    repo;
    fullName;
    webUrl;
    #login;
    constructor(repository, token, fetch) {
        this.repository = repository;
        this.fetch = fetch;
        const { owner, repo, serverUrl, apiUrl } = repository;
        this.repo = { owner, repo };
        this.fullName = `${owner}/${repo}`;
        this.webUrl = `${serverUrl}/${this.fullName}`;
        const quiet = () => undefined;
        const timed = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_LIMIT_MS) });
        this.api = new _octokit_rest__WEBPACK_IMPORTED_MODULE_3__/* .Octokit */ .E({
            auth: token,
            baseUrl: apiUrl,
            userAgent: 'patchbay',
            request: { fetch: timed },
            log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
        });
        this.api.hook.wrap('request', async (request, options) => {
            const send = async () => request(options);
            return options.request?.notRepeated ? send() : withRetries(send);
        });
    }
    graphql(query, variables = {}) {
        // On Enterprise Server GraphQL is beside the REST root, not beneath it.
        const baseUrl = this.repository.graphqlUrl.replace(/\/graphql$/, '');
        return withRetries(() => this.api.graphql(query, { ...variables, ...NOT_REPEATED, baseUrl }));
    }
    /** A failed request may still have taken effect, so look for the thing before making it again. */
    createOnce(create, find) {
        return withRetries(async (isRetry) => (isRetry ? await find() : undefined) ?? create());
    }
    /** The author of something that we have just written, which saves asking. */
    learnLogin(login) {
        this.#login = Promise.resolve(login);
    }
    /** Whose token this is. `/user` refuses installation tokens, and some servers have no GraphQL. */
    login() {
        this.#login ??= this.graphql('query { viewer { login } }')
            .then(({ viewer }) => viewer.login)
            .catch(async () => (await this.api.users.getAuthenticated()).data.login)
            .catch(() => undefined);
        return this.#login;
    }
}


/***/ }),

/***/ 626:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Mj: () => (/* binding */ NO_NOTES),
/* harmony export */   Rn: () => (/* binding */ withEvent),
/* harmony export */   XL: () => (/* binding */ notesSchema)
/* harmony export */ });
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(2047);
/* harmony import */ var _events_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7010);


/** What a run's events add up to: the part of its story that the report tells. */
const notesSchema = zod__WEBPACK_IMPORTED_MODULE_1__/* .object */ .Ikc({
    model: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP(),
    sandboxed: zod__WEBPACK_IMPORTED_MODULE_1__/* .boolean */ .zMY(),
    costUsd: zod__WEBPACK_IMPORTED_MODULE_1__/* .number */ .aig().nonnegative(),
    turns: zod__WEBPACK_IMPORTED_MODULE_1__/* .number */ .aig().nonnegative(),
    tokens: _events_js__WEBPACK_IMPORTED_MODULE_0__/* .tokensSchema */ .ee,
    todos: zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(_events_js__WEBPACK_IMPORTED_MODULE_0__/* .todoSchema */ .kO),
    refused: zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP()),
    approvals: zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(_events_js__WEBPACK_IMPORTED_MODULE_0__/* .approvalSchema */ .xI),
    replies: zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(_events_js__WEBPACK_IMPORTED_MODULE_0__/* .threadReplySchema */ .Ky),
    notices: zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP()),
});
const NO_NOTES = {
    model: '',
    sandboxed: true,
    costUsd: 0,
    turns: 0,
    tokens: { input: 0, cacheWrite: 0, cacheRead: 0, output: 0 },
    todos: [],
    refused: [],
    approvals: [],
    replies: [],
    notices: [],
};
const including = (list, item) => (list.includes(item) ? list : [...list, item]);
/** Returns the same object when the event adds nothing. */
function withEvent(notes, event) {
    switch (event.type) {
        case 'started':
            return { ...notes, model: event.model, sandboxed: event.sandboxed };
        case 'spent': {
            const tokens = { ...notes.tokens };
            for (const kind of _events_js__WEBPACK_IMPORTED_MODULE_0__/* .tokensSchema */ .ee.keyof().options)
                tokens[kind] += event.tokens[kind];
            return { ...notes, tokens, costUsd: event.totalUsd, turns: event.turns };
        }
        case 'todos':
            return { ...notes, todos: event.todos };
        case 'refused':
            return { ...notes, refused: including(notes.refused, event.call) };
        case 'notice':
            return { ...notes, notices: including(notes.notices, event.text) };
        case 'approval_needed':
            return { ...notes, approvals: [...notes.approvals.filter(({ id }) => id !== event.approval.id), event.approval] };
        case 'thread_reply': {
            const others = notes.replies.filter(({ commentId }) => commentId !== event.reply.commentId);
            return { ...notes, replies: [...others, event.reply] };
        }
        default:
            return notes;
    }
}


/***/ }),

/***/ 6710:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Rv: () => (/* binding */ ratesFor),
/* harmony export */   S: () => (/* binding */ refined),
/* harmony export */   Uy: () => (/* binding */ promptSize),
/* harmony export */   dp: () => (/* binding */ profileOf),
/* harmony export */   eh: () => (/* binding */ effortFor),
/* harmony export */   ho: () => (/* binding */ costOf)
/* harmony export */ });
/* unused harmony exports PRICES_AS_OF, CATALOG */
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(5928);

const PRICES_AS_OF = '2026-12-25';
const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];
const BEFORE_XHIGH = { efforts: EFFORTS.filter((effort) => effort !== 'xhigh') };
const PLAIN = { adaptiveThinking: false, efforts: [], contextTokens: 200_000 };
function model(input, output, cacheRead, more) {
    const price = { input, output, cacheRead, cacheWrite: input * 1.25 };
    return { price, adaptiveThinking: true, efforts: EFFORTS, contextTokens: 1_000_000, outputTokens: 128_000, ...more };
}
const CATALOG = new Map([
    ['claude-opus-5-6', model(4, 20, 0.2)],
    ['claude-opus-5-5', model(4, 20, 0.2)],
    ['claude-sonnet-5-6', model(2, 10, 0.1)],
    ['claude-sonnet-5-5', model(2, 10, 0.1)],
    ['claude-fable-5-2', model(8, 40, 0.2)],
    ['claude-fable-5-1', model(10, 50, 0.25)],
    ['claude-fable-5', model(10, 50, 1)],
    ['claude-haiku-5-5', model(0.1, 0.5, 0.01, { longPrompt: { above: 100_000, factor: 5 } })],
    ['claude-opus-5', model(5, 25, 0.5)],
    ['claude-opus-4-8', model(5, 25, 0.5)],
    ['claude-opus-4-7', model(5, 25, 0.5)],
    ['claude-sonnet-5', model(2, 10, 0.2)],
    ['claude-opus-4-6', model(5, 25, 0.5, BEFORE_XHIGH)],
    ['claude-sonnet-4-6', model(3, 15, 0.3, BEFORE_XHIGH)],
    ['claude-haiku-4-5', model(1, 5, 0.1, { ...PLAIN, outputTokens: 64_000 })],
]);
/** Without a cloud's prefix, date or version, as in `global.anthropic.claude-haiku-4-5-20251001-v1:0`. */
function familyOf(id) {
    return id.replace(/^.*(?=claude-)/, '').replace(/([-@]\d{8})?(-v\d+(:\d+)?)?$/, '');
}
function profileOf(id, price) {
    const known = CATALOG.get(familyOf(id));
    if (known && !price)
        return { ...known, id };
    if (!price) {
        throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .Problem */ .AF(`model: the price of "${id}" is not known, so max_cost_usd could not be held. Mend the name, or set model_price, ` +
            `such as \`model_price: {input: 3, output: 15}\` in US dollars a million tokens. Known: ${[...CATALOG.keys()].join(', ')}.`);
    }
    return { ...(known ?? { ...PLAIN, outputTokens: 16_000 }), id, price, longPrompt: undefined };
}
/** What the API says of a model outranks the table. */
function refined(profile, info) {
    const { thinking, effort } = info.capabilities ?? {};
    return {
        ...profile,
        contextTokens: info.max_input_tokens ?? profile.contextTokens,
        outputTokens: info.max_tokens ?? profile.outputTokens,
        adaptiveThinking: thinking?.types?.adaptive?.supported ?? profile.adaptiveThinking,
        efforts: effort ? EFFORTS.filter((level) => effort.supported && effort[level]?.supported) : profile.efforts,
    };
}
/** The highest effort that the model has, up to the one asked for. */
function effortFor(profile, wanted) {
    return EFFORTS.slice(0, EFFORTS.indexOf(wanted) + 1).findLast((effort) => profile.efforts.includes(effort));
}
function promptSize(tokens) {
    return tokens.input + tokens.cacheWrite + tokens.cacheRead;
}
/** Dollars for one token of each kind, with a prompt of this size. */
function ratesFor({ price, longPrompt }, promptTokens) {
    const scale = (longPrompt && promptTokens > longPrompt.above ? longPrompt.factor : 1) / 1e6;
    const { input, cacheWrite, cacheRead, output } = price;
    return { input: input * scale, cacheWrite: cacheWrite * scale, cacheRead: cacheRead * scale, output: output * scale };
}
function costOf(profile, tokens) {
    const rates = ratesFor(profile, promptSize(tokens));
    return Object.keys(rates).reduce((usd, kind) => usd + tokens[kind] * rates[kind], 0);
}


/***/ }),

/***/ 2355:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   $Y: () => (/* binding */ fileList),
/* harmony export */   D4: () => (/* binding */ checklist),
/* harmony export */   Et: () => (/* binding */ checksTable),
/* harmony export */   Gg: () => (/* binding */ titleOf),
/* harmony export */   JE: () => (/* binding */ outputBlock),
/* harmony export */   Qy: () => (/* binding */ secondLook),
/* harmony export */   WJ: () => (/* binding */ verdict),
/* harmony export */   _l: () => (/* binding */ LONGEST_BODY),
/* harmony export */   i_: () => (/* binding */ isReady),
/* harmony export */   kE: () => (/* binding */ whyStopped),
/* harmony export */   qr: () => (/* binding */ footer),
/* harmony export */   sp: () => (/* binding */ CI_WAITS)
/* harmony export */ });
/* harmony import */ var _model_catalog_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(6710);
/* harmony import */ var _text_clip_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(9893);
/* harmony import */ var _text_defuse_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(9489);
/* harmony import */ var _text_format_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(8488);
/* harmony import */ var _text_markdown_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(6590);
/* harmony import */ var _verify_evidence_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(6088);
/* harmony import */ var _verify_file_kinds_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(3457);







const LONGEST_BODY = 65_000;
const OUTPUT_BUDGET = 9000;
function isReady({ stop, evidence }) {
    return stop.reason === 'finished' && (0,_verify_evidence_js__WEBPACK_IMPORTED_MODULE_1__/* .verificationOf */ .zM)(evidence) !== 'failed';
}
function titleOf(proposal) {
    return (0,_text_clip_js__WEBPACK_IMPORTED_MODULE_3__/* .oneLine */ .TN)((0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_4__/* .defusePlain */ .b7)((0,_text_clip_js__WEBPACK_IMPORTED_MODULE_3__/* .oneLine */ .TN)(proposal.title, 200)), 240) || 'Changes by Patchbay';
}
/** Text from a program or a server, as a block that cannot act or break out. */
function outputBlock(output, limit) {
    return (0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .fenced */ .OF)((0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_4__/* .withoutClosingKeywords */ .sG)((0,_text_clip_js__WEBPACK_IMPORTED_MODULE_3__/* .keepEnds */ .m7)(output.trim(), limit)) || '(no output)');
}
function verdict({ evidence, stop }) {
    const wasFailing = evidence.testFiles.length === 0 && evidence.before.some(_verify_evidence_js__WEBPACK_IMPORTED_MODULE_1__/* .hasFailed */ .WN);
    switch ((0,_verify_evidence_js__WEBPACK_IMPORTED_MODULE_1__/* .verificationOf */ .zM)(evidence)) {
        case 'fail_then_pass':
            return wasFailing
                ? '✅ The checks were failing before this change, and pass with it.'
                : "✅ The checks fail with only this change's tests applied, and pass with all of it.";
        case 'passed':
            return evidence.before.length > 0
                ? '✅ The checks pass. They also pass without the change, so they do not show that it mends anything.'
                : '✅ The checks pass.';
        case 'failed':
            return `❌ The checks fail.${wasFailing ? ' They were already failing before this change.' : ''}`;
        case 'none':
            return `⚠️ No checks were run, so this change is untested.${stop.reason === 'finished' ? ' Name them in the `verify` setting.' : ''}`;
    }
}
function whyStopped({ stop }) {
    if (stop.reason === 'finished')
        return undefined;
    const [first = '', ...rest] = stop.detail.split('\n');
    return (0,_text_format_js__WEBPACK_IMPORTED_MODULE_6__/* .paragraphs */ .qN)(`⚠️ **The run stopped early.** ${(0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_4__/* .defuseInline */ .ww)((0,_text_clip_js__WEBPACK_IMPORTED_MODULE_3__/* .oneLine */ .TN)(first, 1500))}`, rest.length > 0 && outputBlock(rest.join('\n'), 3000));
}
function cell(result) {
    if (!result)
        return 'not run';
    const outcome = result.timedOut
        ? '❌ timed out'
        : (0,_verify_evidence_js__WEBPACK_IMPORTED_MODULE_1__/* .hasFailed */ .WN)(result)
            ? `❌ failed (${result.exitCode ?? 'killed'})`
            : '✅ passed';
    return `${outcome} in ${(0,_text_format_js__WEBPACK_IMPORTED_MODULE_6__/* .duration */ .p0)(result.ms)}`;
}
function checksTable({ before, after, testFiles }) {
    if (after.length === 0)
        return '';
    const heading = testFiles.length > 0 ? 'Before, with only the new tests' : 'Before';
    const rows = after.map((result, index) => [
        (0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_4__/* .withoutClosingKeywords */ .sG)((0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .code */ .aY)(result.command, 160)),
        cell(before[index]),
        cell(result),
    ]);
    const failing = after.filter(_verify_evidence_js__WEBPACK_IMPORTED_MODULE_1__/* .hasFailed */ .WN);
    const shown = (failing.length > 0 ? failing : before.filter(_verify_evidence_js__WEBPACK_IMPORTED_MODULE_1__/* .hasFailed */ .WN)).slice(0, 3);
    const outputs = shown.map(({ command, output }) => {
        const block = outputBlock(`$ ${(0,_text_clip_js__WEBPACK_IMPORTED_MODULE_3__/* .oneLine */ .TN)(command, 200)}\n${output}`, OUTPUT_BUDGET / (failing.length > 0 ? shown.length : 3));
        return failing.length > 0 ? block : (0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .details */ .zH)('The failure before the change', block);
    });
    return (0,_text_format_js__WEBPACK_IMPORTED_MODULE_6__/* .paragraphs */ .qN)((0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .table */ .tp)(['Check', heading, 'After'], (0,_text_clip_js__WEBPACK_IMPORTED_MODULE_3__/* .takeWithin */ .Dh)(rows, 6000, (row) => row.join().length)), ...outputs);
}
function fileList(files) {
    const describe = ({ path, before, after, renamedFrom }) => {
        if (renamedFrom)
            return `${(0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .code */ .aY)(path, 120)} (moved from ${(0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .code */ .aY)(renamedFrom, 120)})`;
        const kind = !before ? 'new' : !after ? 'deleted' : before.mode !== after.mode ? 'mode changed' : '';
        return (0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .code */ .aY)(path, 120) + (kind && ` (${kind})`);
    };
    return (0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_4__/* .withoutClosingKeywords */ .sG)((0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .bullets */ .e5)(files.filter(({ renamedTo }) => !renamedTo).map(describe), 20));
}
/** What a reviewer might miss in the diff, or could not know from it. */
function secondLook(proposal, files, wasRebased) {
    const { evidence, withheld, notes } = proposal;
    const checks = evidence.after.map(({ command }) => command);
    const about = (text, test) => {
        const paths = files.filter(test).map(({ path }) => path);
        return paths.length > 0 ? [`${text}: ${(0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .codeList */ .E5)(paths, 6)}.`] : [];
    };
    const cause = wasRebased
        ? 'the branch moved and the change was rebased onto it'
        : withheld.length > 0 && 'files were withheld';
    const isDifferent = cause && checks.length > 0 && files.length > 0;
    const items = [
        ...withheld
            .slice(0, 12)
            .map(({ path, reason }) => `**Withheld** ${(0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .code */ .aY)(path, 120)}: ${(0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_4__/* .defuseInline */ .ww)((0,_text_clip_js__WEBPACK_IMPORTED_MODULE_3__/* .oneLine */ .TN)(reason, 150))}.`),
        ...(withheld.length > 12 ? [`${(0,_text_format_js__WEBPACK_IMPORTED_MODULE_6__/* .count */ .U9)(withheld.length - 12, 'more file')} withheld.`] : []),
        ...(isDifferent
            ? [`**The tree published is not the tree checked**, because ${cause}. The checks were not run again.`]
            : []),
        ...about('**Tests deleted**', (file) => (0,_verify_file_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .isTestFile */ .hl)(file.path) && !file.after && !(0,_verify_file_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .isTestFile */ .hl)(file.renamedTo ?? '')),
        ...about('**Tests removed or skipped** in', (file) => file.before && file.after && (0,_verify_file_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .dropsTests */ .cQ)(file.oldText, file.newText)),
        ...about('**Check configuration changed**', (file) => (0,_verify_file_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .isCheckConfiguration */ .rg)(file.path, checks)),
        ...about('Symbolic links added or changed', (file) => file.after?.mode === '120000'),
        ...about('Binary files added or changed', (file) => file.newText.slice(0, 8000).includes('\0')),
        ...notes.notices.slice(0, 8).map((notice) => (0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_4__/* .defuseInline */ .ww)((0,_text_clip_js__WEBPACK_IMPORTED_MODULE_3__/* .oneLine */ .TN)(notice, 400))),
        ...(notes.sandboxed ? [] : ['Commands and checks ran **unsandboxed** (`sandbox: none`).']),
    ];
    return (0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_4__/* .withoutClosingKeywords */ .sG)((0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .bullets */ .e5)(items));
}
function checklist(todos) {
    const line = ({ text, status }) => `[${status === 'done' ? 'x' : ' '}] ${(0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_4__/* .defuseInline */ .ww)((0,_text_clip_js__WEBPACK_IMPORTED_MODULE_3__/* .oneLine */ .TN)(text, 160))}${status === 'in_progress' ? ' (in progress)' : ''}`;
    return (0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .bullets */ .e5)(todos.map(line), 30);
}
function footer({ model, costUsd, turns, tokens }, runUrl) {
    const input = (0,_model_catalog_js__WEBPACK_IMPORTED_MODULE_0__/* .promptSize */ .Uy)(tokens);
    const usage = `${(0,_text_format_js__WEBPACK_IMPORTED_MODULE_6__/* .count */ .U9)(input, 'token')} in (${Math.round((100 * tokens.cacheRead) / input)}% cached), ${tokens.output.toLocaleString('en-US')} out`;
    const parts = [`Cost: ${(0,_text_format_js__WEBPACK_IMPORTED_MODULE_6__/* .dollars */ .E9)(costUsd)}`, ...(input > 0 ? [(0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .code */ .aY)(model, 80), (0,_text_format_js__WEBPACK_IMPORTED_MODULE_6__/* .count */ .U9)(turns, 'turn'), usage] : [])];
    return `<sub>${['Patchbay', ...parts, ...(runUrl ? [`[job log](${runUrl})`] : [])].join(' · ')}</sub>`;
}
const CI_WAITS = 'This was pushed with `GITHUB_TOKEN`, so CI waits until someone with write access approves its runs ' +
    '(on Enterprise Server they do not start). Pass a GitHub App token as `github_token` to start CI at once.';


/***/ }),

/***/ 4194:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   W: () => (/* binding */ LiveComment)
/* harmony export */ });
/* harmony import */ var _github_client_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(6584);
/* harmony import */ var _github_comments_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(6645);
/* harmony import */ var _github_markers_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(3400);
/* harmony import */ var _publish_wording_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(2355);
/* harmony import */ var _text_clip_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(9893);
var _a;





/** Edits slow down as a run goes on: GitHub allows 500 writes an hour, shared with every other job. */
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 45_000;
/** The one comment of a run. Its writes happen in order, off the path of the work itself. */
class LiveComment {
    github;
    thread;
    mayExist;
    #id;
    #queue = Promise.resolve();
    #timer;
    #pauseMs = FIRST_PAUSE_MS;
    #isFinal = false;
    /** `mayExist` is for a process that takes over from another. */
    constructor(github, thread, mayExist = false) {
        this.github = github;
        this.thread = thread;
        this.mayExist = mayExist;
    }
    static roomBeside(record) {
        return _publish_wording_js__WEBPACK_IMPORTED_MODULE_3__/* .LONGEST_BODY */ ._l - (0,_github_markers_js__WEBPACK_IMPORTED_MODULE_2__/* .writeMarker */ .en)(record).length;
    }
    /** Failures are left for the final write to report. */
    begin(record, text) {
        this.#write(record, text).catch(() => undefined);
    }
    update(record, render) {
        if (this.#timer || this.#isFinal)
            return;
        this.#timer = setTimeout(() => {
            const write = this.#write(record, render()).catch(() => undefined);
            void write.then(() => (this.#timer = undefined));
        }, this.#pauseMs).unref();
        this.#pauseMs = Math.min(LONGEST_PAUSE_MS, this.#pauseMs * 2);
    }
    finish(record, text) {
        this.#isFinal = true;
        clearTimeout(this.#timer);
        return this.#write(record, text);
    }
    #write(record, text) {
        const body = `${(0,_github_markers_js__WEBPACK_IMPORTED_MODULE_2__/* .writeMarker */ .en)(record)}\n\n${(0,_text_clip_js__WEBPACK_IMPORTED_MODULE_4__/* .keepStart */ .Og)(text, _a.roomBeside(record))}`;
        const written = this.#queue.then(() => this.#send(record.run, body));
        this.#queue = written.catch(() => undefined);
        return written;
    }
    async #send(run, body) {
        const { github } = this;
        if (!this.#id && this.mayExist)
            this.#id = await this.#find(run);
        if (this.#id) {
            try {
                await github.api.issues.updateComment({ ...github.repo, comment_id: this.#id, body });
                return;
            }
            catch (error) {
                // Someone has deleted the comment, and the run still owes its report.
                if ((0,_github_client_js__WEBPACK_IMPORTED_MODULE_0__/* .statusOf */ .c2)(error) !== 404)
                    throw error;
            }
        }
        this.mayExist = true;
        const create = async () => {
            const { data } = await github.api.issues.createComment({
                ...github.repo,
                issue_number: this.thread,
                body,
                ..._github_client_js__WEBPACK_IMPORTED_MODULE_0__/* .NOT_REPEATED */ .JK,
            });
            if (data.user)
                github.learnLogin(data.user.login);
            return data.id;
        };
        this.#id = await github.createOnce(create, () => this.#find(run));
    }
    async #find(run) {
        const comments = await (0,_github_comments_js__WEBPACK_IMPORTED_MODULE_1__/* .listComments */ .fg)(this.github, this.thread);
        const candidates = comments.filter(({ body }) => {
            const marker = (0,_github_markers_js__WEBPACK_IMPORTED_MODULE_2__/* .readMarker */ .t7)(body);
            return marker?.kind === 'run' && marker.run === run;
        });
        return (await (0,_github_markers_js__WEBPACK_IMPORTED_MODULE_2__/* .reportsAmong */ .gH)(this.github, candidates))[0]?.comment.id;
    }
}
_a = LiveComment;


/***/ }),

/***/ 8850:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   LK: () => (/* binding */ failureReport),
/* harmony export */   PR: () => (/* binding */ finalReport),
/* harmony export */   oL: () => (/* binding */ progressReport)
/* harmony export */ });
/* harmony import */ var _publish_wording_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2355);
/* harmony import */ var _text_clip_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(9893);
/* harmony import */ var _text_defuse_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(9489);
/* harmony import */ var _text_format_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8488);
/* harmony import */ var _text_markdown_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(6590);





function progressReport(phase, notes, { runUrl }) {
    return (0,_text_format_js__WEBPACK_IMPORTED_MODULE_1__/* .paragraphs */ .qN)(`⏳ **Working on it.** ${(0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_2__/* .defuseInline */ .ww)((0,_text_clip_js__WEBPACK_IMPORTED_MODULE_3__/* .oneLine */ .TN)(phase, 200))}`, _publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .checklist */ .D4(notes.todos), _publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .footer */ .qr(notes, runUrl));
}
function failureReport(message, notes, { runUrl }) {
    return (0,_text_format_js__WEBPACK_IMPORTED_MODULE_1__/* .paragraphs */ .qN)('❌ **The run failed.**', _publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .outputBlock */ .JE(message, 6000), refusals(notes), _publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .footer */ .qr(notes, runUrl));
}
function refusals({ refused }) {
    if (refused.length === 0)
        return undefined;
    const list = (0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_2__/* .withoutClosingKeywords */ .sG)((0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_4__/* .bullets */ .e5)(refused.map((call) => (0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_4__/* .code */ .aY)(call, 200)), 20));
    return (0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_4__/* .details */ .zH)(`${(0,_text_format_js__WEBPACK_IMPORTED_MODULE_1__/* .count */ .U9)(refused.length, 'call')} refused`, `${list}\n\nTo allow a command, add it to \`allowed_commands\`.`);
}
function headline({ result, pull, branch = '', commit = '' }, { proposal }) {
    const link = pull ? `[#${pull.number}](${pull.url})` : '';
    switch (result) {
        case 'opened':
            return `**Opened ${link}${pull?.draft ? ' as a draft' : ''}:** ${(0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_2__/* .defuseInline */ .ww)((0,_text_clip_js__WEBPACK_IMPORTED_MODULE_3__/* .oneLine */ .TN)(proposal.title, 200))}`;
        case 'updated':
            return `**Pushed ${(0,_text_format_js__WEBPACK_IMPORTED_MODULE_1__/* .shortSha */ .Fu)(commit)} to ${link}**${pull?.draft ? ', which is a draft' : ''}.`;
        case 'pushed':
            return `**Pushed ${(0,_text_format_js__WEBPACK_IMPORTED_MODULE_1__/* .shortSha */ .Fu)(commit)} to ${(0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_4__/* .code */ .aY)(branch)}.**`;
        case 'proposed':
            return '**The change is ready as a patch.** Nothing was pushed.';
        case 'answered':
        case 'skipped':
            return `**No change was published.**${pull ? ` ${link} is ${pull.draft ? 'a draft' : 'ready for review'}.` : ''}`;
    }
}
function patchSection(patch, room) {
    if (patch === undefined)
        return undefined;
    const inline = `Save this as \`change.patch\`, and run \`git apply change.patch\`.\n\n${(0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_4__/* .fenced */ .OF)(patch, 'diff')}`;
    const elsewhere = "The patch does not fit in a comment. The step's `proposal_path` output names a file that holds the whole change, with " +
        '`change.patch` beside it. Upload that folder as an artifact in a later step.';
    return (0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_4__/* .section */ .uW)('Patch', inline.length <= room && !patch.includes('\uFFFD') ? inline : elsewhere);
}
/** `room` is how long the text may be. The model's words and the patch give way, never the harness's findings. */
function finalReport(delivery, change, patch, frame, room) {
    const { proposal, files } = change;
    const { notes } = proposal;
    const isJudged = files.length > 0 || proposal.evidence.after.length > 0;
    // A pull request that this run opened shows the evidence itself.
    const isElsewhere = delivery.result === 'opened';
    const canContinue = !_publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .isReady */ .i_(proposal) && proposal.stop.reason !== 'error';
    const opening = (0,_text_format_js__WEBPACK_IMPORTED_MODULE_1__/* .paragraphs */ .qN)(headline(delivery, change), _publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .whyStopped */ .kE(proposal), isJudged && _publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .verdict */ .WJ(proposal), ...delivery.remarks, (canContinue || (!_publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .isReady */ .i_(proposal) && files.length > 0)) &&
        `To carry on, comment \`${frame.triggerPhrase} continue\`.`);
    const findings = (0,_text_format_js__WEBPACK_IMPORTED_MODULE_1__/* .paragraphs */ .qN)(_publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .checklist */ .D4(notes.todos), !isElsewhere && (0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_4__/* .section */ .uW)('Files', _publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .fileList */ .$Y(files)), !isElsewhere && (0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_4__/* .section */ .uW)('Checks', _publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .checksTable */ .Et(proposal.evidence)), (0,_text_markdown_js__WEBPACK_IMPORTED_MODULE_4__/* .section */ .uW)('Worth a second look', _publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .secondLook */ .Qy(proposal, files, delivery.wasRebased ?? false)), refusals(notes), delivery.ciWaits && `ℹ️ ${_publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .CI_WAITS */ .sp}`);
    const footer = _publish_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .footer */ .qr(notes, frame.runUrl);
    const left = room - opening.length - findings.length - footer.length - 500;
    const limits = files.length > 0 ? [4000, 500] : [left - 3000, left / 3, left / 8];
    const summary = limits.map((limit) => (0,_text_defuse_js__WEBPACK_IMPORTED_MODULE_2__/* .quoted */ .TL)(proposal.summary, Math.max(0, limit))).find((text) => text.length <= left) ?? '';
    return (0,_text_format_js__WEBPACK_IMPORTED_MODULE_1__/* .paragraphs */ .qN)(opening, summary, findings, patchSection(patch, left - summary.length), footer);
}


/***/ }),

/***/ 9489:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   TL: () => (/* binding */ quoted),
/* harmony export */   b7: () => (/* binding */ defusePlain),
/* harmony export */   sG: () => (/* binding */ withoutClosingKeywords),
/* harmony export */   ww: () => (/* binding */ defuseInline)
/* harmony export */ });
/* harmony import */ var _clip_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(9893);
/* harmony import */ var _markdown_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(6590);
/* harmony import */ var _markdown_tree_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(1163);
/* harmony import */ var _visible_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(1573);
// The model's words are posted under the harness's name, where GitHub and other bots would act on them.




const BREAK = '\u200B';
const CLOSING = /(close[sd]?|fix(?:e[sd])?|resolve[sd]?)([\s:*_~>[(<\\]*)(?=(?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d|GH-\d|https?:\/\/\S{1,300}\/(?:issues|pull)\/\d)/gi;
/** Also inside code: a squash merge turns a pull request's body into a commit message, which has no Markdown. */
function withoutClosingKeywords(text) {
    return text.replace(CLOSING, '$1 issue$2');
}
/** For titles and commit messages, which are not Markdown. */
function defusePlain(text) {
    return withoutClosingKeywords((0,_visible_js__WEBPACK_IMPORTED_MODULE_0__/* .withoutInvisibleCharacters */ .i)(text))
        .replace(/@(?=\w)/g, `@${BREAK}`)
        .replace(/!\[/g, `!${BREAK}[`)
        .replace(/<(?=[a-z!])/gi, `<${BREAK}`)
        .replace(/^(\s*)(?=\/\w|[\w-]+-(?:by|checks|proposal):)/gim, `$1${BREAK}`)
        .replace(/\[(?=skip[ -]|no ci|ci skip|actions skip)/gi, `[${BREAK}`);
}
function defuseProse(prose) {
    return prose
        .replace(/&(?=#|commat;|num;)/g, '&amp;')
        .replace(/</g, '&lt;')
        .replace(/(?<![A-Za-z\d])@(?!\u200B)/g, `@${BREAK}`)
        .replace(/!\[/g, `!${BREAK}[`)
        .replace(/^([> \t]*)(?=\/\w)/gm, `$1${BREAK}`);
}
function defuseOutsideCode(markdown) {
    // A table splits its cells before code spans are found, so on GitHub a span in a table row may not be one.
    const isTableRow = /\|[ \t]*:?-|-:?[ \t]*\|/.test(markdown);
    const spans = (0,_markdown_tree_js__WEBPACK_IMPORTED_MODULE_1__/* .spansOf */ .L)(markdown, isTableRow ? ['code'] : ['code', 'inlineCode']);
    return (0,_markdown_tree_js__WEBPACK_IMPORTED_MODULE_1__/* .rewrite */ .v)(markdown, spans, (source) => source, defuseProse);
}
/**
 * Untrusted Markdown as a block quote, so that it cannot pass for the harness's own evidence
 * and an unclosed fence ends where the quote ends.
 */
function quoted(markdown, limit) {
    const text = withoutClosingKeywords((0,_clip_js__WEBPACK_IMPORTED_MODULE_2__/* .keepStart */ .Og)((0,_visible_js__WEBPACK_IMPORTED_MODULE_0__/* .withoutInvisibleCharacters */ .i)(markdown).trim(), limit));
    if (!text)
        return '';
    let quote = text.replace(/^/gm, '> ');
    // Escaping can move the edges of code spans, so repeat until nothing live is left.
    for (let round = 0; round < 4; round++) {
        const safer = defuseOutsideCode(quote);
        if (safer === quote)
            return quote;
        quote = safer;
    }
    return (0,_markdown_js__WEBPACK_IMPORTED_MODULE_3__/* .fenced */ .OF)(text);
}
/** Untrusted text for one line of Markdown, with no formatting of its own. */
function defuseInline(text) {
    const line = withoutClosingKeywords((0,_visible_js__WEBPACK_IMPORTED_MODULE_0__/* .withoutInvisibleCharacters */ .i)(text).replace(/\s+/g, ' '));
    return defuseProse(line.replace(/[\\`[]/g, '\\$&'));
}


/***/ }),

/***/ 1124:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   G: () => (/* binding */ writeJson)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(3024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);

/** Written whole or not at all, so that a kill cannot leave half a file. */
function writeJson(file, data) {
    node_fs__WEBPACK_IMPORTED_MODULE_0___default().writeFileSync(`${file}.new`, JSON.stringify(data, null, 1));
    node_fs__WEBPACK_IMPORTED_MODULE_0___default().renameSync(`${file}.new`, file);
}


/***/ }),

/***/ 6590:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   E5: () => (/* binding */ codeList),
/* harmony export */   OF: () => (/* binding */ fenced),
/* harmony export */   aY: () => (/* binding */ code),
/* harmony export */   e5: () => (/* binding */ bullets),
/* harmony export */   tp: () => (/* binding */ table),
/* harmony export */   uW: () => (/* binding */ section),
/* harmony export */   zH: () => (/* binding */ details)
/* harmony export */ });
/* harmony import */ var _clip_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(9893);

function longestBacktickRun(text) {
    return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
/** A code block that nothing in `text` can close. */
function fenced(text, language = 'text') {
    const fence = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1));
    return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}
/** A one-line code span that nothing in `text` can close. */
function code(text, limit = 300) {
    const line = (0,_clip_js__WEBPACK_IMPORTED_MODULE_0__/* .oneLine */ .TN)(text, limit) || ' ';
    const ticks = '`'.repeat(longestBacktickRun(line) + 1);
    const padding = ticks.length > 1 ? ' ' : '';
    return `${ticks}${padding}${line}${padding}${ticks}`;
}
function codeList(items, most = 10) {
    const shown = items.slice(0, most).map((item) => code(item));
    return shown.join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
}
function bullets(items, most = Infinity) {
    const rest = items.length > most ? [`… and ${items.length - most} more`] : [];
    return [...items.slice(0, most), ...rest].map((item) => `- ${item}`).join('\n');
}
function table(head, rows) {
    const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
    return [head, head.map(() => '---'), ...rows].map(row).join('\n');
}
function details(summary, body) {
    return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}
function section(heading, body) {
    return body ? `### ${heading}\n\n${body}` : undefined;
}


/***/ }),

/***/ 1573:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Q: () => (/* binding */ visibleText),
/* harmony export */   i: () => (/* binding */ withoutInvisibleCharacters)
/* harmony export */ });
/* harmony import */ var _markdown_tree_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(1163);

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}]|(?![\n\t])\p{Cc}/gu;
const NUMERIC_ENTITY = /&#(?:x([\da-f]{1,6})|(\d{1,7}));/gi;
const HTML_COMMENT = /<!--[^]*?(?:-->|$)|<\?[^]*?(?:>|$)|<![A-Z[][^]*?(?:>|$)/gi;
const HTML_TAG = /<(\/?[a-z][a-z\d-]*)(?:"[^"]*"|'[^']*'|[^'"<>])*>/gi;
const HIDING_NODES = ['html', 'image', 'imageReference', 'link', 'linkReference', 'definition', 'code'];
function withoutInvisibleCharacters(text) {
    const withoutEntities = text.replace(NUMERIC_ENTITY, (entity, hex, decimal) => {
        const point = hex ? parseInt(hex, 16) : Number(decimal);
        return point > 0x10ffff || String.fromCodePoint(point).search(INVISIBLE) === 0 ? '' : entity;
    });
    return withoutEntities.replace(/\r\n?/g, '\n').replace(INVISIBLE, '').toWellFormed();
}
function labelOf(node) {
    if (node.type === 'image' || node.type === 'imageReference')
        return '[image]';
    if (node.type === 'html')
        return '';
    if ('children' in node)
        return node.children.map(labelOf).join('');
    return 'value' in node ? node.value : '';
}
function shownPart(source, node) {
    switch (node.type) {
        case 'html':
            return source
                .replace(HTML_COMMENT, '')
                .replace(HTML_TAG, (_tag, name) => (name.toLowerCase() === 'img' ? '[image]' : `<${name}>`));
        case 'link': {
            const label = labelOf(node);
            return label === node.url || !label.trim() ? label : `[${label}](${node.url.split(/\s/)[0]})`;
        }
        case 'code':
            // Whatever follows the language on a fence's first line is not rendered.
            return node.meta ? source.replace(/^([`~]+\s*\S+).*/, '$1') : source;
        case 'definition':
            return '';
        default:
            return labelOf(node);
    }
}
/**
 * What a person saw on the rendered page. The maintainer who asks for a run vouches for that and no more,
 * so comments, alt text, titles, attributes and invisible characters must not reach the model.
 */
function visibleText(markdown) {
    const text = withoutInvisibleCharacters(markdown);
    if (!/[<[]|```|~~~/.test(text))
        return text.trim();
    return (0,_markdown_tree_js__WEBPACK_IMPORTED_MODULE_0__/* .rewrite */ .v)(text, (0,_markdown_tree_js__WEBPACK_IMPORTED_MODULE_0__/* .spansOf */ .L)(text, HIDING_NODES), shownPart).trim();
}


/***/ }),

/***/ 6088:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   WN: () => (/* binding */ hasFailed),
/* harmony export */   jU: () => (/* binding */ evidenceSchema),
/* harmony export */   kE: () => (/* binding */ NO_EVIDENCE),
/* harmony export */   zM: () => (/* binding */ verificationOf)
/* harmony export */ });
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2047);

const checkResultSchema = zod__WEBPACK_IMPORTED_MODULE_0__/* .object */ .Ikc({
    command: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP(),
    exitCode: zod__WEBPACK_IMPORTED_MODULE_0__/* .int */ .Whr().nullable(),
    timedOut: zod__WEBPACK_IMPORTED_MODULE_0__/* .boolean */ .zMY(),
    output: zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP(),
    ms: zod__WEBPACK_IMPORTED_MODULE_0__/* .number */ .aig().nonnegative(),
});
/** What the harness saw when it ran the checks. */
const evidenceSchema = zod__WEBPACK_IMPORTED_MODULE_0__/* .object */ .Ikc({
    /** With the whole change. Empty if no check ran. */
    after: zod__WEBPACK_IMPORTED_MODULE_0__/* .array */ .YOg(checkResultSchema).max(100),
    /** On the starting commit, with `testFiles` of the change applied. Empty if that run was not made. */
    before: zod__WEBPACK_IMPORTED_MODULE_0__/* .array */ .YOg(checkResultSchema).max(100),
    testFiles: zod__WEBPACK_IMPORTED_MODULE_0__/* .array */ .YOg(zod__WEBPACK_IMPORTED_MODULE_0__/* .string */ .YjP()),
});
const NO_EVIDENCE = { after: [], before: [], testFiles: [] };
const hasFailed = (result) => result.exitCode !== 0;
function verificationOf({ before, after }) {
    if (after.length === 0)
        return 'none';
    if (after.some(hasFailed))
        return 'failed';
    return before.some(hasFailed) ? 'fail_then_pass' : 'passed';
}


/***/ }),

/***/ 3457:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   cQ: () => (/* binding */ dropsTests),
/* harmony export */   hl: () => (/* binding */ isTestFile),
/* harmony export */   rg: () => (/* binding */ isCheckConfiguration)
/* harmony export */ });
const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|testdata|__(tests|snapshots|mocks|fixtures)__|fixtures)\//i;
const TEST_NAME = /(^|\/)(test[_-][^/]+|tests?\.\w+|conftest\.py|[^/]+[._-](tests?|spec)\.[\w.]+)$/i;
const TEST_CLASS = /[a-z\d](Tests?|IT|Spec)\.(java|kt|scala|groovy|cs|swift|php)$/;
/** By conventional names and folders. */
function isTestFile(path) {
    return TEST_FOLDER.test(path) || TEST_NAME.test(path) || TEST_CLASS.test(path);
}
const CHECK_CONFIGURATION = new RegExp(`(^|/)(${[
    'package\\.json|\\.npmrc|\\.yarnrc(\\.yml)?|tsconfig[^/]*\\.json|biome\\.jsonc?',
    '(jest|vitest|vite|eslint|playwright|karma|ava|babel|prettier)\\.conf(ig)?\\.\\w+',
    '\\.(eslint|mocha|nyc|c8|prettier|babel|coverage|tap)(rc|ignore)[^/]*',
    'pyproject\\.toml|setup\\.cfg|(pytest|tox|mypy)\\.ini|conftest\\.py|noxfile\\.py|\\.?ruff\\.toml|\\.flake8',
    'Cargo\\.toml|\\.cargo/config(\\.toml)?|\\.?clippy\\.toml|go\\.mod|\\.golangci\\.\\w+',
    'pom\\.xml|\\.mvn/.+|mvnw|(build|settings)\\.gradle(\\.kts)?|gradle\\.properties|gradlew',
    '(GNUm|M|m)akefile|CMakeLists\\.txt|justfile',
].join('|')})$`);
/** A file that decides what the checks do: a tool's settings, or a script that a check names. */
function isCheckConfiguration(path, checks) {
    const words = checks.flatMap((check) => check.split(/[\s'";&|]+/)).map((word) => word.replace(/^\.\//, ''));
    const isNamed = words.some((word) => word === path || (/[./]/.test(word) && path.endsWith(`/${word}`)));
    return CHECK_CONFIGURATION.test(path) || (isNamed && !isTestFile(path));
}
const TEST_DECLARATION = /^\s*(?:(?:it|test)(?:\.each|\.concurrent)?\s*[(`]|(?:async\s+)?def test|func Test|#\[(?:\w+::)?test\b|@(?:Parameterized)?Test\b|it ['"])/gm;
const TEST_EXCLUSION = /\b(?:it|test|describe)\.(?:skip|only|todo)\b|\bx(?:it|describe)\(|@pytest\.mark\.(?:skip|xfail)|@unittest\.skip|\bt\.Skip|#\[ignore|@Disabled|@Ignore/g;
/** Whether an edit leaves fewer tests running, going by how the common frameworks declare and skip them. */
function dropsTests(before, after) {
    const growth = (pattern) => (after.match(pattern)?.length ?? 0) - (before.match(pattern)?.length ?? 0);
    return growth(TEST_DECLARATION) < 0 || growth(TEST_EXCLUSION) > 0;
}


/***/ }),

/***/ 8545:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Do: () => (/* binding */ confine),
/* harmony export */   Nn: () => (/* binding */ statIfPresent),
/* harmony export */   Z$: () => (/* binding */ isGitFolder),
/* harmony export */   pK: () => (/* binding */ isBehindLink)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(3024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(6760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(5928);



const MOST_LINKS = 40;
function statIfPresent(file) {
    try {
        return node_fs__WEBPACK_IMPORTED_MODULE_0___default().lstatSync(file, { throwIfNoEntry: false });
    }
    catch (error) {
        if ((0,_text_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .codeOf */ .$N)(error) === 'ENOTDIR')
            return undefined;
        throw error;
    }
}
/** As the kernel would resolve it, but the target need not exist: a write through a dangling link would create it. */
function realPath(start, requested, followLast) {
    const split = (text) => text.split((node_path__WEBPACK_IMPORTED_MODULE_1___default().sep) === '/' ? '/' : /[\\/]/).filter(Boolean);
    const pending = [];
    let current = start;
    const enter = (target) => {
        const { root } = node_path__WEBPACK_IMPORTED_MODULE_1___default().parse(target);
        if (root)
            current = root;
        pending.unshift(...split(target.slice(root.length)));
    };
    enter(requested);
    for (let links = 0, part = pending.shift(); part !== undefined; part = pending.shift()) {
        const next = node_path__WEBPACK_IMPORTED_MODULE_1___default().join(current, part);
        if (!statIfPresent(next)?.isSymbolicLink() || (pending.length === 0 && !followLast))
            current = next;
        else if (++links > MOST_LINKS)
            throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .Problem */ .AF(`${requested} is a loop of symbolic links.`);
        else
            enter(node_fs__WEBPACK_IMPORTED_MODULE_0___default().readlinkSync(next));
    }
    return current;
}
/** Every spelling that some file system takes for `.git`. */
function isGitFolder(component) {
    return /^(\.git|git~1)[. ]*($|[:\\])/i.test(component.replace(/\p{Cf}/gu, ''));
}
/**
 * The path from the root, with `/`, of what `requested` really names, and `.` for the root itself.
 * With `followLast` off, a link stands for itself, as it does when it is moved or deleted.
 */
function confine(root, requested, followLast = true) {
    if (requested.includes('\0') || requested.length > 4096)
        throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .Problem */ .AF('That is not a usable path.');
    const relative = node_path__WEBPACK_IMPORTED_MODULE_1___default().relative(root, realPath(root, requested, followLast));
    const parts = relative.split((node_path__WEBPACK_IMPORTED_MODULE_1___default().sep));
    if (parts[0] === '..' || node_path__WEBPACK_IMPORTED_MODULE_1___default().isAbsolute(relative)) {
        throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .Problem */ .AF(`${requested} is outside the repository. Use a path from the repository's root.`);
    }
    if (parts.some(isGitFolder)) {
        throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .Problem */ .AF(`${requested} is inside .git, which is off limits. Use git log or git show to see history.`);
    }
    return parts.join('/') || '.';
}
/** Whether a command has put a link in place of one of the folders of `file`, a path from the root. */
function isBehindLink(root, file) {
    const parent = node_path__WEBPACK_IMPORTED_MODULE_1___default().dirname(node_path__WEBPACK_IMPORTED_MODULE_1___default().join(root, file));
    return node_fs__WEBPACK_IMPORTED_MODULE_0___default().existsSync(parent) && node_fs__WEBPACK_IMPORTED_MODULE_0___default().realpathSync.native(parent) !== parent;
}


/***/ })

};
