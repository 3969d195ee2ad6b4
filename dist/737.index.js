export const id = 737;
export const ids = [737];
export const modules = {

/***/ 2954:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  X: () => (/* binding */ REDACTED),
  p: () => (/* binding */ Redactor)
});

// EXTERNAL MODULE: ./node_modules/@secretlint/secretlint-rule-preset-recommend/module/index.js
var secretlint_rule_preset_recommend_module = __webpack_require__(1577);
;// CONCATENATED MODULE: ./src/redact/token-shapes.ts
// secretlint's recommended rules, called directly: its engine is asynchronous, and it obeys
// `secretlint-disable` comments, which the model could write.

/** A login for a local or made-up host is a test fixture, and an account number is no secret. */
const HARMLESS_HOST = /@(?:[\w-]+|127\.[\d.]+|\[::1\]|(?:[\w.-]+\.)?(?:example\.\w+|test|invalid|localhost))(?![\w.-])/;
const isHarmless = ({ kind, value }) => kind === 'AWSAccountID' || value.length < 8 || (value.includes('://') && HARMLESS_HOST.test(value));
let findings = [];
// A rule's message carries the matched text. Its reported range is wrong in some rules, so that is not used.
const scanners = secretlint_rule_preset_recommend_module/* rules */.a
    .filter(({ meta }) => meta.type === 'scanner' && !meta.id.endsWith('-gcp'))
    .map((rule) => rule.create({
    createTranslator: () => (kind, values) => Object.entries(values ?? {}).flatMap(([name, value]) => typeof value === 'string' && name === name.toUpperCase() ? [{ value, kind }] : []),
    report: ({ message }) => findings.push(...message),
}, { enableIDScanRule: true }));
/** Strings in `content` that are shaped like a well-known kind of credential. */
function findTokenShapes(content, filePath = 'text') {
    findings = [];
    for (const scanner of scanners)
        scanner.file?.({ content, filePath, ext: '' });
    return findings.filter((finding) => !isHarmless(finding));
}

;// CONCATENATED MODULE: ./src/redact/redactor.ts

const REDACTED = '[REDACTED]';
/** Shorter values, such as `1` or `yes`, would blank out ordinary text. */
const SHORTEST_VALUE = 4;
const SHORTEST_FRAGMENT = 12;
/** Base64 of a value differs with its offset in the encoded text. These are the three stable middles. */
function base64Forms(value) {
    return [0, 1, 2].map((offset) => {
        const bytes = Buffer.from('x'.repeat(offset) + value);
        return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
    });
}
function spellings(value) {
    const encoded = [...base64Forms(value), Buffer.from(value).toString('hex'), ...value.split(/\r?\n/)];
    return [
        value,
        JSON.stringify(value).slice(1, -1),
        encodeURIComponent(value.toWellFormed()),
        ...encoded.map((form) => form.trim()).filter((form) => form.length >= SHORTEST_FRAGMENT),
    ];
}
/** Finds the run's own secrets, in their common encodings, and anything shaped like a token. */
class Redactor {
    #known = new Set();
    constructor(secrets = []) {
        for (const secret of secrets)
            this.add(secret);
    }
    add(secret) {
        const value = secret?.trim() ?? '';
        if (value.length >= SHORTEST_VALUE)
            for (const spelling of spellings(value))
                this.#known.add(spelling);
    }
    findKnown(text) {
        return [...this.#known].filter((value) => text.includes(value)).map((value) => ({ value, kind: 'run secret' }));
    }
    find(text, filePath) {
        return text.length < SHORTEST_VALUE ? [] : [...this.findKnown(text), ...findTokenShapes(text, filePath)];
    }
    /** Keeps the number of lines, so that line numbers stay right. */
    redact(text) {
        const values = new Set(this.find(text).map(({ value }) => value));
        if (values.size === 0)
            return text;
        // Secrets may overlap, so mark every place first and replace afterwards.
        const secret = new Uint8Array(text.length);
        for (const value of values) {
            for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1))
                secret.fill(1, at, at + value.length);
        }
        let result = '';
        let position = 0;
        for (let start = secret.indexOf(1); start >= 0; start = secret.indexOf(1, position)) {
            const end = secret.indexOf(0, start);
            const hidden = text.slice(start, end < 0 ? undefined : end);
            result += text.slice(position, start) + hidden.replace(/[^\r\n]+/g, REDACTED);
            position = start + hidden.length;
        }
        return result + text.slice(position);
    }
    /** A copy of JSON-like data with every string redacted. */
    redactData(data) {
        if (typeof data === 'string')
            return this.redact(data);
        if (Array.isArray(data))
            return data.map((item) => this.redactData(item));
        if (!data || typeof data !== 'object')
            return data;
        return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, this.redactData(value)]));
    }
}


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

/***/ 6737:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  Run: () => (/* binding */ Run)
});

// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(3024);
var external_node_fs_default = /*#__PURE__*/__webpack_require__.n(external_node_fs_);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(6760);
var external_node_path_default = /*#__PURE__*/__webpack_require__.n(external_node_path_);
// EXTERNAL MODULE: ./src/git/checkout.ts
var git_checkout = __webpack_require__(8106);
// EXTERNAL MODULE: ./node_modules/p-retry/index.js + 1 modules
var p_retry = __webpack_require__(4995);
// EXTERNAL MODULE: ./src/git/git.ts
var git = __webpack_require__(308);
;// CONCATENATED MODULE: ./src/git/remote.ts


const TRANSIENT = /error: (5\d\d|429)|HTTP (5\d\d|429)|Could not resolve|Failed to connect|Connection (reset|refused|timed out)|Empty reply|early EOF|hung up|unexpected disconnect|Recv failure|transfer closed|too slow/i;
const REFUSED = /error: 40\d|HTTP 40\d|remote rejected/;
const DEPTHS = [64, 1024, 2 ** 31 - 1];
/** The repository on the server, as the store sees it. Names reach git as arguments or full refs, never as patterns. */
class Remote {
    store;
    constructor(store) {
        this.store = store;
    }
    async tipOf(branch) {
        return this.resolve(`refs/heads/${branch}`);
    }
    async resolve(ref) {
        const lines = (await this.#run(['ls-remote', 'origin', ref])).split('\n');
        return lines.map((line) => line.split('\t')).find(([, name]) => name === ref)?.[0];
    }
    async ensureCommit(sha) {
        if (!(await this.store.hasCommit(sha)))
            await this.#fetch([sha], 1);
    }
    /** Deepens the history only as far as it takes. */
    async mergeBase(one, other) {
        for (const depth of DEPTHS) {
            await this.#fetch([one, other], depth);
            const base = await this.store.mergeBase(one, other);
            if (base)
                return base;
        }
        return undefined;
    }
    async contains(tip, commit) {
        return tip === commit || (await this.mergeBase(tip, commit)) === commit;
    }
    /** Moves `branch` from `expected` (nothing: it must not exist) to `commit`, and fails if it is anywhere else. */
    async push(commit, branch, expected) {
        const ref = `refs/heads/${branch}`;
        const options = ['--no-verify', '--no-signed', '--no-follow-tags', '--no-thin', '--recurse-submodules=no'];
        await this.#run(['push', ...options, `--force-with-lease=${ref}:${expected ?? ''}`, 'origin', `${commit}:${ref}`]);
    }
    async #fetch(commits, depth) {
        const filter = this.store.checkout?.partial ? ['--filter=blob:none'] : [];
        const options = ['--quiet', '--no-tags', '--no-recurse-submodules', `--depth=${depth}`, ...filter];
        await this.#run(['fetch', ...options, 'origin', ...commits]);
    }
    #run(args) {
        return (0,p_retry/* default */.Ay)(() => this.store.git.text(args, { hostConfig: true }), {
            retries: 4,
            minTimeout: 500,
            shouldRetry: ({ error }) => error instanceof git/* GitError */.XS && TRANSIENT.test(error.output) && !REFUSED.test(error.output),
        });
    }
}

// EXTERNAL MODULE: ./src/git/store.ts
var git_store = __webpack_require__(2337);
// EXTERNAL MODULE: ./src/github/client.ts
var client = __webpack_require__(6584);
;// CONCATENATED MODULE: ./src/journal/journal.ts
/** The one stream of a run's events. Listeners see them only after redaction. */
class Journal {
    redactor;
    #listeners = [];
    constructor(redactor) {
        this.redactor = redactor;
    }
    subscribe(listener) {
        this.#listeners.push(listener);
    }
    emit(event) {
        const redacted = { ...this.redactor.redactData(event), type: event.type };
        for (const listener of this.#listeners)
            listener(redacted);
    }
}

// EXTERNAL MODULE: ./src/journal/notes.ts
var notes = __webpack_require__(626);
// EXTERNAL MODULE: ./src/report/live-comment.ts
var live_comment = __webpack_require__(4194);
// EXTERNAL MODULE: ./src/report/report.ts
var report = __webpack_require__(8850);
// EXTERNAL MODULE: ./src/report/transcript.ts
var transcript = __webpack_require__(5554);
// EXTERNAL MODULE: ./src/text/json-file.ts
var json_file = __webpack_require__(1124);
// EXTERNAL MODULE: ./src/text/problem.ts
var problem = __webpack_require__(5928);
// EXTERNAL MODULE: ./src/workspace/paths.ts
var paths = __webpack_require__(8545);
;// CONCATENATED MODULE: ./src/workspace/worktree.ts






// File names need not be UTF-8, so they pass through here one character for each byte.
const raw = (file) => Buffer.from(file).toString('latin1');
const readable = (file) => Buffer.from(file, 'latin1').toString();
const LARGEST_FILTERED_COPY = 16 * 1024 * 1024;
/**
 * The checkout's files, borrowed for a run. Their state is kept in the store's own index: the user's index, refs
 * and configuration are never touched. Snapshots are git trees, so they keep modes, links and deletions.
 */
class Worktree {
    store;
    checkout;
    root;
    /** Git on the checkout's files and the store's index. */
    git;
    /** Folders with a repository of their own that appeared during the run. */
    newRepositories = new Set();
    #ledger;
    #leftovers;
    #byproducts;
    #tree;
    #queue = Promise.resolve();
    /** Also picks up where a killed process left off. */
    constructor(store, checkout) {
        this.store = store;
        this.checkout = checkout;
        this.root = checkout.root;
        this.git = store.git.with({ GIT_WORK_TREE: this.root }, this.root);
        this.#ledger = this.isBorrowed
            ? JSON.parse(external_node_fs_default().readFileSync(this.#ledgerFile, 'utf8'))
            : { found: checkout.head, baseline: checkout.head, leftovers: [], byproducts: [] };
        this.#leftovers = new Set(this.#ledger.leftovers);
        this.#byproducts = new Set(this.#ledger.byproducts);
    }
    get isBorrowed() {
        return external_node_fs_default().existsSync(this.#ledgerFile);
    }
    get hasByproducts() {
        return this.#byproducts.size > 0;
    }
    get baseline() {
        return this.#ledger.baseline;
    }
    /** Sets aside what earlier steps changed, and lays out `target`, a commit or a tree. */
    async borrow(target) {
        const { head, gitDir } = this.checkout;
        const indexes = external_node_fs_default().readdirSync(gitDir).filter((name) => /^(index|sharedindex\.\w+)$/.test(name));
        (0,git_checkout/* copyIfPresent */.sM)(gitDir, this.store.directory, indexes);
        const [status, filtered, arriving] = await Promise.all([
            this.#status(),
            this.#filteredFiles(),
            target === head ? [] : this.store.differences(head, target),
        ]);
        const inTheWay = arriving.filter((d) => !d.before && (0,paths/* statIfPresent */.Nn)(external_node_path_default().join(this.root, d.path))?.isFile());
        const unsaved = [...status.changed, ...filtered, ...inTheWay.map((d) => raw(d.path))];
        // A filtered file differs on disk from its blob, and no filter may run, so its bytes are stored as they are.
        await this.#updateIndex(['--force-remove'], filtered);
        await this.#updateIndex(['--add', '--remove', '--replace'], unsaved);
        const found = await this.git.text(['write-tree', '--missing-ok']);
        const unmoved = new Set(filtered.map(readable));
        for (const difference of arriving)
            unmoved.delete(difference.path);
        const smudged = unmoved.size ? (await this.store.differences(head, found)).filter((d) => unmoved.has(d.path)) : [];
        const baseline = await (smudged.length ? this.store.treeWith(target, smudged) : this.store.treeOf(target));
        this.#leftovers = new Set(status.untracked);
        for (const difference of inTheWay)
            this.#leftovers.delete(raw(difference.path));
        this.#save({ found, baseline });
        this.#tree = baseline;
        if (baseline !== found)
            await this.#layOut(baseline);
    }
    /** Whatever has appeared so far is not the run's work, and tracked files go back to the baseline. */
    async forgetChanges() {
        await this.#layOut(this.baseline);
        this.#leftovers = new Set((await this.#status()).untracked);
        this.#save();
    }
    /** Whether an earlier step, rather than the repository or this run, put this file here. */
    isLeftover(file) {
        return this.#isLeftover(raw(file));
    }
    /** Makes a file part of the change even if it was a leftover, a by-product or ignored. */
    async adopt(file, force = false) {
        if ([this.#leftovers.delete(raw(file)), this.#byproducts.delete(raw(file))].includes(true))
            this.#save();
        if (force)
            await this.#inTurn(() => this.#updateIndex(['--add', '--replace'], [raw(file)]));
    }
    /** The tree of the files as they are now. */
    snapshot() {
        return this.#inTurn(() => this.#snapshot());
    }
    /** Runs a check, and keeps the new files that it leaves out of the change. */
    withByproducts(run) {
        return this.#inTurn(async () => {
            const tree = await this.#snapshot();
            this.#save({ isChecking: true });
            try {
                return await run(tree);
            }
            finally {
                await this.#collectByproducts();
            }
        });
    }
    /** Tidies what a killed process left half done. */
    async recover() {
        external_node_fs_default().rmSync(external_node_path_default().join(this.store.directory, 'index.lock'), { force: true });
        if (this.#ledger.isChecking)
            await this.#collectByproducts();
    }
    /** Makes the files those of `tree`, with no by-products among them. */
    switchTo(tree) {
        return this.#inTurn(async () => {
            await this.#snapshot();
            const prefix = Buffer.from(this.root + (external_node_path_default()).sep);
            for (const file of this.#byproducts) {
                const absolute = Buffer.concat([prefix, Buffer.from(file.replace(/\/$/, ''), 'latin1')]);
                if (!(0,paths/* isBehindLink */.pK)(this.root, readable(file)))
                    external_node_fs_default().rmSync(absolute, { force: true, recursive: true });
            }
            this.#byproducts.clear();
            if (tree !== this.#tree)
                await this.#layOut(tree);
        });
    }
    /** Leaves the tracked files as they were found, and removes what the run added. */
    async giveBack() {
        if (!this.isBorrowed)
            return;
        await this.switchTo(this.#ledger.found);
        external_node_fs_default().rmSync(this.#ledgerFile);
    }
    get #ledgerFile() {
        return external_node_path_default().join(this.store.directory, 'ledger.json');
    }
    #save(changes) {
        this.#ledger = { ...this.#ledger, ...changes, leftovers: [...this.#leftovers], byproducts: [...this.#byproducts] };
        (0,json_file/* writeJson */.G)(this.#ledgerFile, this.#ledger);
    }
    async #collectByproducts() {
        for (const file of await this.#newFiles())
            this.#byproducts.add(file);
        this.#save({ isChecking: false });
    }
    #inTurn(work) {
        const result = this.#queue.then(work);
        this.#queue = result.catch(() => undefined);
        return result;
    }
    #isLeftover(file) {
        const folders = [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index + 1));
        return [file, ...folders].some((entry) => this.#leftovers.has(entry));
    }
    async #names(args, env = {}) {
        return (await this.git.bytes(args, { env })).toString('latin1').split('\0').slice(0, -1);
    }
    async #updateIndex(options, files) {
        if (files.length === 0)
            return;
        const input = Buffer.from(`${files.join('\0')}\0`, 'latin1');
        await this.git.text(['update-index', ...options, '-z', '--stdin'], { input });
    }
    async #layOut(tree) {
        await this.git.text(['read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
        this.#tree = tree;
    }
    async #status() {
        const options = ['--porcelain', '-z', '-uall', '--ignored=matching', '--ignore-submodules=all', '--no-renames'];
        const entries = await this.#names(['status', ...options]);
        const paths = (code) => entries.filter((line) => code.test(line)).map((line) => line.slice(3));
        return { changed: paths(/^[^?!]/), untracked: paths(/^[?!]/) };
    }
    async #filteredFiles() {
        const files = await this.#names(['ls-files', '-z', ':(exclude,attr:!filter)'], { GIT_LITERAL_PATHSPECS: '0' });
        const sizeOf = (file) => (0,paths/* statIfPresent */.Nn)(external_node_path_default().join(this.root, readable(file)))?.size ?? Infinity;
        return files.filter((file) => sizeOf(file) <= LARGEST_FILTERED_COPY);
    }
    async #newFiles() {
        const files = await this.#names(['ls-files', '-z', '--others', '--exclude-standard']);
        return files.filter((file) => !this.#isLeftover(file) && !this.#byproducts.has(file));
    }
    async #snapshot() {
        const [stale, added] = await Promise.all([
            this.#names(['ls-files', '-z', '--stage', '--modified']),
            this.#newFiles(),
        ]);
        const modified = stale.filter((line) => !line.startsWith(git_store/* SUBMODULE_MODE */.F)).map((line) => line.replace(/^.*?\t/, ''));
        for (const folder of added.filter((file) => file.endsWith('/')))
            this.newRepositories.add(readable(folder));
        const files = added.filter((file) => !file.endsWith('/'));
        // git will not look past a link that has taken the place of a folder, so such a file is removed by force.
        const isGone = (file) => (0,paths/* isBehindLink */.pK)(this.root, readable(file));
        await this.#updateIndex(['--force-remove'], modified.filter(isGone));
        await this.#updateIndex(['--add', '--remove', '--replace'], [...modified.filter((f) => !isGone(f)), ...files]);
        if ([...modified, ...files].some((file) => file.endsWith('.gitignore')))
            await this.#dropNewlyIgnored();
        this.#tree = await this.git.text(['write-tree', '--missing-ok']);
        return this.#tree;
    }
    /** An earlier snapshot may hold build output that the run has since told git to ignore. */
    async #dropNewlyIgnored() {
        const ignored = new Set(await this.#names(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']));
        const added = await this.#names(['diff-index', '-z', '--cached', '--name-only', '--diff-filter=A', this.baseline]);
        await this.#updateIndex(['--force-remove'], added.filter((file) => ignored.has(file)));
    }
}

// EXTERNAL MODULE: ./src/redact/redactor.ts + 1 modules
var redactor = __webpack_require__(2954);
// EXTERNAL MODULE: ./src/text/format.ts
var format = __webpack_require__(8488);
;// CONCATENATED MODULE: ./src/run/secrets.ts


const CREDENTIALS = `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN GITHUB_TOKEN GH_TOKEN ACTIONS_RUNTIME_TOKEN
  ACTIONS_ID_TOKEN_REQUEST_TOKEN`.split(/\s+/);
/** Made from the raw inputs, so that it also covers the message about an input that is wrong. */
function redactorFor(inputs, env) {
    const token = inputs.github_token?.trim();
    return new redactor/* Redactor */.p([
        inputs.anthropic_api_key,
        token,
        token && Buffer.from(`x-access-token:${token}`).toString('base64'),
        ...(0,format/* listedLines */.vU)(inputs.redact ?? ''),
        ...CREDENTIALS.map((name) => env[name]),
    ]);
}

;// CONCATENATED MODULE: ./src/run/run.ts
// One run of the action, as the main step and the post step share it: its connections, its state and its comment.















class Run {
    host;
    folder;
    fetch;
    github;
    journal;
    notes = notes/* NO_NOTES */.Mj;
    #state;
    #comment;
    #repo;
    constructor(host, folder, fetch) {
        this.host = host;
        this.folder = folder;
        this.fetch = fetch;
        this.#state = external_node_fs_default().existsSync(folder.state) ? JSON.parse(external_node_fs_default().readFileSync(folder.state, 'utf8')) : {};
        this.github = new client/* GitHub */.gq(host.repository, this.#token, fetch);
        if (this.#state.thread)
            this.#comment = new live_comment/* LiveComment */.W(this.github, this.#state.thread, true);
        this.journal = new Journal(redactorFor(host.inputs, host.env));
        this.journal.subscribe((0,transcript/* transcriptWriter */.Si)(folder.transcript));
        this.journal.subscribe(host.log);
        let phase = 'Starting.';
        this.journal.subscribe((event) => {
            this.notes = (0,notes/* withEvent */.Rn)(this.notes, event);
            if (event.type === 'phase')
                phase = event.text;
            const { record } = this.#state;
            const isNews = ['phase', 'todos', 'spent'].includes(event.type);
            if (record && isNews)
                this.#comment?.update(record, () => (0,report/* progressReport */.oL)(phase, this.notes, this.frame));
        });
    }
    get state() {
        return this.#state;
    }
    get frame() {
        return { triggerPhrase: this.#state.triggerPhrase ?? '', runUrl: this.host.runUrl };
    }
    get #token() {
        return this.host.inputs.github_token?.trim() ?? '';
    }
    remember(changes) {
        this.#state = { ...this.#state, ...changes };
        (0,json_file/* writeJson */.G)(this.folder.state, this.#state);
    }
    addToRecord(changes) {
        const { record } = this.#state;
        if (record)
            this.remember({ record: this.journal.redactor.redactData({ ...record, ...changes }) });
    }
    /** From here on the thread is owed a comment, whatever happens. */
    accept(request, triggerPhrase) {
        const run = `${this.host.env.GITHUB_RUN_ID}:${this.host.env.GITHUB_RUN_ATTEMPT}:${external_node_path_default().basename(this.folder.root)}`;
        const { key, delivery } = request;
        const record = {
            kind: 'run',
            run,
            request: key,
            delivery,
            state: 'running',
            instruction: '',
            todos: [],
            approvals: [],
        };
        this.remember({ thread: request.thread?.number, record, triggerPhrase });
        if (request.thread)
            this.#comment = new live_comment/* LiveComment */.W(this.github, request.thread.number);
    }
    /** Shows that the request was seen. Nothing waits for this. */
    announce({ source, thread }) {
        const { api, repo } = this.github;
        const { record } = this.#state;
        if (!this.#comment || !record || !thread)
            return;
        this.#comment.begin(record, (0,report/* progressReport */.oL)('Starting.', this.notes, this.frame));
        const eyes = { ...repo, content: 'eyes' };
        const reaction = source.kind === 'comment'
            ? api.reactions.createForIssueComment({ ...eyes, comment_id: source.id })
            : api.reactions.createForIssue({ ...eyes, issue_number: thread.number });
        reaction.catch(() => undefined);
    }
    /** The store, and the checkout if the job has one. */
    repo() {
        this.#repo ??= (async () => {
            const { workspace, env } = this.host;
            const checkout = (0,git_checkout/* hasCheckout */.tp)(workspace) ? await (0,git_checkout/* inspectCheckout */.dX)(workspace, env) : undefined;
            const store = new git_store/* Store */.i(this.folder.store, env, checkout, { url: this.github.webUrl, token: this.#token });
            return { store, remote: new Remote(store), worktree: checkout && new Worktree(store, checkout) };
        })();
        return this.#repo;
    }
    failure(error) {
        const message = this.journal.redactor.redact((0,problem/* messageOf */.bD)(error));
        const outputs = { result: 'failed', stop_reason: 'error', cost_usd: this.notes.costUsd.toFixed(4) };
        return { outputs, message, report: (0,report/* failureReport */.LK)(message, this.notes, this.frame) };
    }
    /** Puts the comment in its final state and the checkout back as it was. What fails here, the post step tries again. */
    async finish(outcome) {
        const { result, stop_reason = 'finished', commit_sha } = outcome.outputs;
        const isDelivered = stop_reason === 'finished' && ['answered', 'opened', 'updated', 'skipped'].includes(result);
        this.addToRecord({ state: isDelivered ? 'delivered' : 'stopped', commit: commit_sha });
        this.remember({ outcome });
        const attempt = (what, step) => step().catch((error) => this.journal.emit({ type: 'detail', text: `Could not ${what}: ${(0,problem/* messageOf */.bD)(error)}` }));
        await Promise.all([
            attempt('write the comment', async () => {
                const { record, isReported } = this.#state;
                if (record && outcome.report && !isReported)
                    await this.#comment?.finish(record, outcome.report);
                this.remember({ isReported: true });
            }),
            attempt('restore the checkout', async () => (await this.#repo)?.worktree?.giveBack()),
        ]);
    }
}


/***/ })

};
