export const id = 384;
export const ids = [384];
export const modules = {

/***/ 1368:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   C9: () => (/* binding */ Stopped),
/* harmony export */   __: () => (/* binding */ Budget),
/* harmony export */   ru: () => (/* binding */ worstPromptCost)
/* harmony export */ });
/* harmony import */ var _text_format_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(8488);

/** The run cannot go on. Whatever catches this keeps the work done so far. */
class Stopped extends Error {
    reason;
    constructor(reason, detail) {
        super(detail);
        this.reason = reason;
    }
}
/** A reply shorter than this cannot hold a thought and an edit, so it is not worth paying for the prompt. */
const SHORTEST_REPLY = 1024;
/** The turns, dollars and time of one run, shared by every request in it. */
class Budget {
    ceilings;
    turns = 0;
    spentUsd = 0;
    /** Aborts with a `Stopped` at the deadline or on cancellation. */
    signal;
    #unaccountedUsd = 0;
    #open = new Map();
    #deadline = new AbortController();
    #timer;
    #leftMs;
    #since;
    constructor(ceilings, cancelled) {
        this.ceilings = ceilings;
        this.#leftMs = ceilings.timeout_minutes * 60_000;
        this.signal = AbortSignal.any([cancelled, this.#deadline.signal]);
    }
    get remainingMs() {
        return this.#leftMs - (this.#since === undefined ? 0 : performance.now() - this.#since);
    }
    /** The clock runs only inside this, so setup and checks do not count. */
    async timed(work) {
        const expire = () => this.#deadline.abort(this.outOfTime());
        this.#since = performance.now();
        this.#timer = setTimeout(expire, Math.max(0, this.#leftMs));
        try {
            return await work();
        }
        finally {
            clearTimeout(this.#timer);
            this.#leftMs = this.remainingMs;
            this.#since = undefined;
        }
    }
    outOfTime(detail = '') {
        const limit = (0,_text_format_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(this.ceilings.timeout_minutes, 'minute');
        return new Stopped('timeout', `${detail}It reached the time limit of ${limit} (timeout_minutes).`);
    }
    /** The longest reply that is certain to fit, if the whole prompt missed the cache. */
    affordable(rates, promptTokens) {
        const reserved = [...this.#open.values()].reduce((sum, usd) => sum + usd, 0);
        const free = this.ceilings.max_cost_usd - this.spentUsd - this.#unaccountedUsd - reserved;
        const left = free - worstPromptCost(rates, promptTokens);
        return left < 0 ? 0 : rates.output > 0 ? Math.floor(left / rates.output) : Infinity;
    }
    /** Sets a request's worst case aside before it is sent. */
    async reserve(rates, promptTokens, wantedTokens) {
        const isTight = () => this.affordable(rates, promptTokens) < wantedTokens || this.turns + this.#open.size >= this.ceilings.max_turns;
        // Requests under way usually give most of their reservation back.
        while (this.#open.size > 0 && isTight())
            await Promise.race(this.#open.keys());
        this.signal.throwIfAborted();
        if (this.turns >= this.ceilings.max_turns) {
            throw new Stopped('max_turns', `It reached the limit of ${(0,_text_format_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(this.ceilings.max_turns, 'turn')} (max_turns).`);
        }
        const maxTokens = Math.min(wantedTokens, this.affordable(rates, promptTokens));
        if (maxTokens < Math.min(wantedTokens, SHORTEST_REPLY))
            throw this.outOfMoney();
        const worstUsd = worstPromptCost(rates, promptTokens) + maxTokens * rates.output;
        let release = () => undefined;
        const settled = new Promise((resolve) => (release = resolve));
        this.#open.set(settled, worstUsd);
        return {
            maxTokens,
            settle: (knownUsd, outcome) => {
                this.spentUsd += knownUsd;
                if (outcome === 'answered' || outcome === 'unreported')
                    this.turns++;
                if (outcome === 'broken' || outcome === 'unreported')
                    this.#unaccountedUsd += Math.max(0, worstUsd - knownUsd);
                this.#open.delete(settled);
                release();
            },
        };
    }
    outOfMoney() {
        const cap = (0,_text_format_js__WEBPACK_IMPORTED_MODULE_0__/* .dollars */ .E9)(this.ceilings.max_cost_usd);
        const held = this.#unaccountedUsd >= 0.01 ? `, with ${(0,_text_format_js__WEBPACK_IMPORTED_MODULE_0__/* .dollars */ .E9)(this.#unaccountedUsd)} held for replies of unknown cost` : '';
        return new Stopped('max_cost', `Another request could have passed the cap of ${cap} (max_cost_usd)${held}.`);
    }
    /** Which limit is close, given what the next prompt could cost. */
    nearLimit(nextPromptUsd) {
        const { max_turns, max_cost_usd, timeout_minutes } = this.ceilings;
        const turnsLeft = max_turns - this.turns;
        if (turnsLeft <= Math.max(2, max_turns / 20))
            return `only ${(0,_text_format_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(turnsLeft, 'turn')} left`;
        if (this.spentUsd + this.#unaccountedUsd + nextPromptUsd > max_cost_usd * 0.8)
            return 'nearly used its budget';
        return this.remainingMs < timeout_minutes * 60_000 * 0.15 ? 'nearly run out of time' : undefined;
    }
}
function worstPromptCost(rates, promptTokens) {
    return promptTokens * Math.max(rates.input, rates.cacheWrite, rates.cacheRead);
}


/***/ }),

/***/ 7725:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  t: () => (/* binding */ inert),
  W: () => (/* binding */ jobLog)
});

// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(7598);
// EXTERNAL MODULE: ./node_modules/@actions/core/lib/core.js + 14 modules
var core = __webpack_require__(6421);
// EXTERNAL MODULE: ./src/sandbox/capture.ts
var capture = __webpack_require__(3205);
// EXTERNAL MODULE: ./src/text/clip.ts
var clip = __webpack_require__(9893);
// EXTERNAL MODULE: ./src/text/format.ts
var format = __webpack_require__(8488);
// EXTERNAL MODULE: ./src/tools/dispatch.ts
var dispatch = __webpack_require__(3537);
;// CONCATENATED MODULE: ./src/report/entries.ts




const ROLES = { system: 'System prompt', user: 'To the model', assistant: 'The model' };
/** Turns events into entries, for the job log and the terminal alike. A call is shown together with its result. */
function entryMaker() {
    const inputs = new Map();
    const entry = (title, body, agent = 'main') => ({
        title: (0,clip/* oneLine */.TN)(agent === 'main' ? title : `[${agent}] ${title}`, 400),
        body: body && (0,capture/* plainText */.w)(body).trimEnd(),
    });
    return (event) => {
        switch (event.type) {
            case 'started':
                return entry(`Working on ${(0,format/* shortSha */.Fu)(event.commit)} with ${event.model}, ${event.sandboxed ? 'in the sandbox' : 'unsandboxed'}`);
            case 'phase':
            case 'detail':
            case 'notice':
                return entry(event.text);
            case 'message':
                return entry(`${ROLES[event.role]}: ${(0,clip/* oneLine */.TN)(event.text, 100)}`, event.text, event.agent);
            case 'tool_call':
                inputs.set(`${event.agent} ${event.id}`, event.input);
                return undefined;
            case 'tool_result': {
                const input = inputs.get(`${event.agent} ${event.id}`);
                inputs.delete(`${event.agent} ${event.id}`);
                const title = `${event.isError ? '✗' : '›'} ${(0,dispatch/* summarize */.eh)({ name: event.tool, input })}`;
                return entry(title, (0,format/* paragraphs */.qN)(JSON.stringify(input), event.text), event.agent);
            }
            case 'command': {
                const outcome = event.exitCode === 0 ? 'passed' : 'failed';
                return entry(`${event.purpose}: ${event.command} (${outcome} in ${(0,format/* duration */.p0)(event.ms)})`, event.output);
            }
            case 'ended':
                return entry(`Stopped: ${event.stopReason}. ${event.detail}`);
            default:
                return undefined;
        }
    };
}

;// CONCATENATED MODULE: ./src/report/job-log.ts



/** The runner obeys `##[name]` anywhere in a line, and `::name::` at its start. */
function inert(text) {
    return text.replaceAll('##[', '##\u200B[').replace(/^(\s*)::/gm, '$1\u200B::');
}
function jobLog() {
    const entryFor = entryMaker();
    return (event) => {
        const entry = entryFor(event);
        if (!entry)
            return;
        if (!entry.body)
            return core/* info */.pq(inert(entry.title));
        const token = (0,external_node_crypto_.randomUUID)();
        core/* startGroup */.Oh(inert(entry.title));
        core/* info */.pq(`::stop-commands::${token}\n${entry.body}\n::${token}::`);
        core/* endGroup */.N4();
    };
}


/***/ }),

/***/ 8705:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   E: () => (/* binding */ RunFolder)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(3024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(6760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_1__);


/** A run's private files, outside the workspace. Only the transcript and the proposal outlive the job's steps. */
class RunFolder {
    root;
    transcript;
    proposal;
    patch;
    scratch;
    store;
    gitView;
    checkpoint;
    /** Exists while the workspace holds edits that the checkpoint lacks. */
    unsaved;
    state;
    constructor(root) {
        this.root = root;
        this.transcript = node_path__WEBPACK_IMPORTED_MODULE_1___default().join(root, 'transcript.jsonl');
        this.proposal = node_path__WEBPACK_IMPORTED_MODULE_1___default().join(root, 'proposal', 'proposal.json');
        this.patch = node_path__WEBPACK_IMPORTED_MODULE_1___default().join(root, 'proposal', 'change.patch');
        this.scratch = node_path__WEBPACK_IMPORTED_MODULE_1___default().join(root, 'scratch');
        this.store = node_path__WEBPACK_IMPORTED_MODULE_1___default().join(this.scratch, 'store');
        this.gitView = node_path__WEBPACK_IMPORTED_MODULE_1___default().join(this.scratch, 'git-view');
        this.checkpoint = node_path__WEBPACK_IMPORTED_MODULE_1___default().join(this.scratch, 'checkpoint.json');
        this.unsaved = node_path__WEBPACK_IMPORTED_MODULE_1___default().join(this.scratch, 'unsaved');
        this.state = node_path__WEBPACK_IMPORTED_MODULE_1___default().join(this.scratch, 'state.json');
        for (const folder of [this.scratch, node_path__WEBPACK_IMPORTED_MODULE_1___default().dirname(this.proposal)])
            node_fs__WEBPACK_IMPORTED_MODULE_0___default().mkdirSync(folder, { recursive: true });
    }
    static createIn(parent) {
        return new RunFolder(node_fs__WEBPACK_IMPORTED_MODULE_0___default().realpathSync.native(node_fs__WEBPACK_IMPORTED_MODULE_0___default().mkdtempSync(node_path__WEBPACK_IMPORTED_MODULE_1___default().join(parent, 'patchbay-'))));
    }
    removeScratch() {
        node_fs__WEBPACK_IMPORTED_MODULE_0___default().rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
    }
}


/***/ }),

/***/ 9327:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   W: () => (/* binding */ hasFailed)
/* harmony export */ });
function hasFailed({ outputs }) {
    return outputs.result === 'failed' || outputs.stop_reason === 'error';
}


/***/ }),

/***/ 5856:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  R5: () => (/* binding */ FOLDER_STATE),
  rk: () => (/* binding */ readHost),
  sd: () => (/* binding */ tellRunner)
});

// EXTERNAL MODULE: ./node_modules/@actions/core/lib/core.js + 14 modules
var core = __webpack_require__(6421);
// EXTERNAL MODULE: ./node_modules/@actions/github/lib/github.js + 3 modules
var github = __webpack_require__(722);
// EXTERNAL MODULE: ./src/report/job-log.ts + 1 modules
var job_log = __webpack_require__(7725);
// EXTERNAL MODULE: ./src/model/budget.ts
var budget = __webpack_require__(1368);
;// CONCATENATED MODULE: ./src/run/cancellation.ts

/** The runner sends SIGINT, then SIGTERM, and kills ten seconds after the first: time enough to publish. */
function cancellation() {
    const controller = new AbortController();
    for (const signal of ['SIGINT', 'SIGTERM']) {
        process.on(signal, () => controller.abort(new budget/* Stopped */.C9('cancelled', 'It was cancelled.')));
    }
    return controller.signal;
}

// EXTERNAL MODULE: ./src/run/host.ts
var host = __webpack_require__(9327);
// EXTERNAL MODULE: ./src/settings/schema.ts + 1 modules
var schema = __webpack_require__(513);
;// CONCATENATED MODULE: ./src/runner.ts
// What the main step and the post step take from GitHub's runner, and give back to it.






const FOLDER_STATE = 'folder';
function readHost(distDir) {
    const { repo, serverUrl, apiUrl, graphqlUrl, eventName, payload, runId } = github/* context */._;
    // Where the variable is unset the toolkit falls back on github.com, which must not get another server's token.
    const isSameServer = new URL(graphqlUrl).origin === new URL(apiUrl).origin;
    return {
        env: process.env,
        inputs: Object.fromEntries(schema/* INPUT_NAMES */.Qh.map((name) => [name, core/* getInput */.V4(name)])),
        event: { name: eventName, payload },
        repository: { ...repo, serverUrl, apiUrl, graphqlUrl: isSameServer ? graphqlUrl : `${apiUrl}/graphql` },
        workspace: process.env.GITHUB_WORKSPACE ?? process.cwd(),
        runUrl: `${serverUrl}/${repo.owner}/${repo.repo}/actions/runs/${runId}`,
        distDir,
        cancelled: cancellation(),
        log: (0,job_log/* jobLog */.W)(),
    };
}
async function tellRunner(outcome) {
    const { outputs, report } = outcome;
    const defaults = { stop_reason: 'finished', verification: 'none', cost_usd: '0' };
    for (const [name, value] of Object.entries({ ...defaults, ...outputs }))
        core/* setOutput */.uH(name, value ?? '');
    if (report && process.env.GITHUB_STEP_SUMMARY)
        await core/* summary */.z.addRaw(report, true).write();
    const isShort = ['refused', 'pushed'].includes(outputs.result) || (outputs.stop_reason ?? 'finished') !== 'finished';
    const say = (0,host/* hasFailed */.W)(outcome) ? core/* error */.z3 : isShort ? core/* warning */.$e : core/* info */.pq;
    say((0,job_log/* inert */.t)(outcome.message));
}


/***/ }),

/***/ 3205:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   R: () => (/* binding */ Capture),
/* harmony export */   w: () => (/* binding */ plainText)
/* harmony export */ });
/* harmony import */ var node_util__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7975);
/* harmony import */ var node_util__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_util__WEBPACK_IMPORTED_MODULE_0__);

const HEAD_BYTES = 32 * 1024;
const TAIL_BYTES = 128 * 1024;
/** Holds the start and the end of a stream, so that memory stays flat however much a command prints. */
class Capture {
    #head = Buffer.alloc(0);
    #tail = [];
    #tailBytes = 0;
    #dropped = 0;
    add(chunk) {
        const room = HEAD_BYTES - this.#head.length;
        if (room > 0)
            this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)]);
        const rest = chunk.subarray(room);
        if (rest.length === 0)
            return;
        this.#tail.push(rest);
        this.#tailBytes += rest.length;
        while (this.#tailBytes - (this.#tail[0]?.length ?? 0) >= TAIL_BYTES) {
            const oldest = this.#tail.shift()?.length ?? 0;
            this.#tailBytes -= oldest;
            this.#dropped += oldest;
        }
    }
    text() {
        if (this.#dropped === 0)
            return plainText(Buffer.concat([this.#head, ...this.#tail]).toString());
        // Redaction comes later and would miss half a secret, so the word at each cut goes too.
        const start = this.#head.toString();
        const head = start.slice(0, -4096) + start.slice(-4096).replace(/\S+$/, '');
        const tail = Buffer.concat(this.#tail)
            .toString()
            .replace(/^\S{1,4096}/, '');
        return plainText(`${head}\n[… about ${this.#dropped} bytes left out …]\n${tail}`);
    }
}
/** Without colours and control characters, which could also split a secret so that redaction misses it. */
function plainText(output) {
    return (0,node_util__WEBPACK_IMPORTED_MODULE_0__.stripVTControlCharacters)(output)
        .replace(/\r\n?/g, '\n')
        .replace(/(?![\n\t])\p{Cc}/gu, '');
}


/***/ }),

/***/ 513:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  Qh: () => (/* binding */ INPUT_NAMES),
  tP: () => (/* binding */ SETTINGS_FILE),
  HM: () => (/* binding */ runInputs),
  C6: () => (/* binding */ runInputsSchema),
  dP: () => (/* binding */ settingsSchema),
  VA: () => (/* binding */ sharedSettings)
});

// UNUSED EXPORTS: OUTPUTS, fileSettings

// EXTERNAL MODULE: ./node_modules/zod/v4/classic/schemas.js + 5 modules
var schemas = __webpack_require__(2047);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(6760);
var external_node_path_default = /*#__PURE__*/__webpack_require__.n(external_node_path_);
// EXTERNAL MODULE: ./src/text/format.ts
var format = __webpack_require__(8488);
;// CONCATENATED MODULE: ./src/settings/values.ts
// The kinds of value that settings take. Each accepts the text of an action input as well as YAML's own types.



const values_text = schemas/* string */.YjP({ error: 'must be text' }).trim().min(1, 'must not be empty');
const LIST_ERROR = 'must be a list of text, or one string';
function listOf(item) {
    return schemas/* union */.KCZ([schemas/* string */.YjP(), schemas/* array */.YOg(schemas/* string */.YjP())], { error: LIST_ERROR })
        .transform((value) => (typeof value === 'string' ? (0,format/* listedLines */.vU)(value) : value))
        .pipe(schemas/* array */.YOg(item));
}
const list = listOf(values_text);
/** Unlike in other lists, one string of several lines is one script. */
const commands = schemas/* union */.KCZ([values_text, schemas/* array */.YOg(values_text)], { error: LIST_ERROR })
    .transform((value) => (typeof value === 'string' ? [value] : value));
const flag = schemas/* union */.KCZ([schemas/* boolean */.zMY(), schemas/* stringbool */.uEf({ truthy: ['true'], falsy: ['false'] })], {
    error: 'must be true or false',
});
function numeric(error, isValid) {
    const digits = schemas/* string */.YjP()
        .regex(/^\s*(\d+\.?\d*|\.\d+)\s*$/, error)
        .transform(Number);
    return schemas/* union */.KCZ([schemas/* number */.aig(), digits], { error }).refine(isValid, error);
}
const wholeNumber = numeric('must be a whole number above 0, such as 50', (n) => Number.isInteger(n) && n > 0);
const amount = numeric('must be a number above 0, such as 2.5', (n) => n > 0);
const price = numeric('must be a number, such as 2.5', (n) => n >= 0);
const port = numeric('must be a port from 1 to 65535', (n) => Number.isInteger(n) && n > 0 && n < 65536);
const minutes = numeric('must be a number of minutes above 0 and at most 7200', (n) => n > 0 && n <= 7200);
function oneOf(values) {
    return schemas/* enum */.k5n(values, { error: `must be one of: ${values.join(', ')}` });
}
const repositoryPath = values_text
    .transform((value) => external_node_path_default().posix.normalize(value.replaceAll('\\', '/')).replace(/(?<=.)\/$/, ''))
    .refine((value) => !/^(\/|[A-Za-z]:|\.\.(\/|$))/.test(value), 'must be a path inside the repository, from its root');
/** git's rules for ref names, for text that becomes one or begins one. */
const refName = values_text.refine((value) => !/[\s\p{Cc}~^:?*[\\]|\.\.|@\{|\/\/|^[-/.]|\/\.|\.lock(\/|$)/u.test(value), 'must be usable in a git branch name');

;// CONCATENATED MODULE: ./src/settings/schema.ts
// Every input and every key of the settings file. action.yml, the JSON Schema and docs/settings.md come from here.


const SETTINGS_FILE = '.github/agent.yml';
const passedVariable = values_text.regex(/^[A-Za-z_]\w*(=|$)/, 'must be NAME or NAME=value');
/** Both an input and a key of the file. An input wins. */
const sharedSettings = {
    model: values_text.default('claude-opus-5-6').describe('The model to use.'),
    effort: oneOf(['low', 'medium', 'high', 'xhigh', 'max'])
        .default('high')
        .describe('How hard the model thinks, where it supports that.'),
    trigger_phrase: values_text.default('/agent').describe('What starts a command in a comment.'),
    trigger_label: values_text.default('agent').describe('The label that starts a run on an issue.'),
    allowed_bots: listOf(values_text.refine((login) => !login.includes('*'), 'must name each bot in full, such as renovate[bot]'))
        .default([])
        .describe('Bots that may ask for a run, each named in full.'),
    verify: commands
        .optional()
        .describe('The checks, one command a line. Detected if unset. `none` turns them off.'),
    allowed_commands: list
        .default([])
        .describe('Patterns of further commands that the model may run. `*` matches anything.'),
    protected_paths: list
        .default([])
        .describe('Globs of further files that the agent may not change. The input and the file add up.'),
    pass_env: listOf(passedVariable)
        .default([])
        .describe('Further variables for commands: `NAME`, or `NAME=value`.'),
    working_directory: repositoryPath
        .default('.')
        .describe('Where commands and checks run. File paths stay relative to the root.'),
    max_turns: wholeNumber.default(100).describe('The most model replies in one run.'),
    max_cost_usd: amount.default(5).describe('The most that one run may cost, in US dollars.'),
    timeout_minutes: minutes
        .default(30)
        .describe('The longest that the agent may work. The clock stops during setup and checks.'),
    base_branch: refName
        .optional()
        .describe('Where work starts and pull requests are aimed. The default branch if unset.'),
    branch_prefix: refName.default('agent/').describe("How the names of the agent's branches begin."),
};
const fileSettings = {
    verify_timeout_minutes: minutes.default(30).describe('The longest that one check or setup command may run.'),
    prove: flag.default(true).describe('`false` skips the extra run of the checks behind `fail_then_pass`.'),
    labels: list.default([]).describe('Labels for the pull requests that it opens.'),
    reviewers: list.default([]).describe('Reviewers for the pull requests that it opens: `login` or `org/team`.'),
};
/** Inputs that the file cannot set: credentials, and what differs from one job to the next. */
const runInputs = {
    anthropic_api_key: schemas/* string */.YjP().default('').describe('The key for the Anthropic API. Pass it from a secret.'),
    github_token: schemas/* string */.YjP().default('').describe('The token for the GitHub API and for pushing.'),
    redact: list.default([]).describe('More values to redact, one a line.'),
};
const settingsSchema = schemas/* strictObject */.rej({ ...sharedSettings, ...fileSettings });
const runInputsSchema = schemas/* object */.Ikc(runInputs);
const INPUT_NAMES = [...Object.keys(runInputs), ...Object.keys(sharedSettings)];
const OUTPUTS = {
    result: '`skipped`, `refused`, `answered`, `opened`, `updated`, `pushed`, `proposed` or `failed`.',
    stop_reason: '`finished`, `max_turns`, `max_cost`, `timeout`, `cancelled` or `error`.',
    verification: '`fail_then_pass`, `passed`, `failed` or `none`.',
    pull_request_number: 'The number of the pull request that was opened or updated.',
    pull_request_url: 'Its address.',
    branch: 'The branch that was pushed.',
    commit_sha: 'The commit that was pushed.',
    cost_usd: 'What the model requests cost, in US dollars.',
    transcript_path: 'The redacted transcript, as JSON Lines, outside the workspace.',
    proposal_path: 'The change and its evidence as one JSON file, outside the workspace.',
};


/***/ }),

/***/ 9893:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Dh: () => (/* binding */ takeWithin),
/* harmony export */   Og: () => (/* binding */ keepStart),
/* harmony export */   TN: () => (/* binding */ oneLine),
/* harmony export */   U_: () => (/* binding */ clipLines),
/* harmony export */   m7: () => (/* binding */ keepEnds)
/* harmony export */ });
// A cut can split a surrogate pair, which the model API rejects, so every cut here ends in `toWellFormed`.
function keepStart(text, limit) {
    return text.length <= limit ? text : `${text.slice(0, Math.max(0, limit - 1)).toWellFormed()}…`;
}
/** Keeps a little of the start and most of the end, where a command gives its verdict. */
function keepEnds(text, limit) {
    if (text.length <= limit)
        return text;
    const head = Math.floor(limit / 5);
    const tail = Math.max(1, limit - head - 60);
    const gap = `\n[… ${text.length - head - tail} characters left out …]\n`;
    return (text.slice(0, head) + gap + text.slice(-tail)).toWellFormed();
}
function clipLines(text, limit) {
    const clip = (line) => line.length <= limit
        ? line
        : `${line.slice(0, limit / 2)} [… ${line.length - limit} characters left out …] ${line.slice(-limit / 2)}`;
    return text.split('\n').map(clip).join('\n').toWellFormed();
}
function oneLine(text, limit) {
    return keepStart(text.replace(/[\s\p{Cc}]+/gu, ' ').trim(), limit);
}
/** The leading items whose sizes add up to at most `budget`. */
function takeWithin(items, budget, sizeOf) {
    const taken = [];
    let left = budget;
    for (const item of items) {
        left -= sizeOf(item);
        if (left < 0)
            break;
        taken.push(item);
    }
    return taken;
}


/***/ }),

/***/ 8488:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   E9: () => (/* binding */ dollars),
/* harmony export */   Fu: () => (/* binding */ shortSha),
/* harmony export */   U9: () => (/* binding */ count),
/* harmony export */   p0: () => (/* binding */ duration),
/* harmony export */   qN: () => (/* binding */ paragraphs),
/* harmony export */   vU: () => (/* binding */ listedLines)
/* harmony export */ });
function count(amount, noun, plural = `${noun}s`) {
    return `${amount.toLocaleString('en-US')} ${amount === 1 ? noun : plural}`;
}
function dollars(usd) {
    return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;
}
function duration(milliseconds) {
    const seconds = Math.round(milliseconds / 1000);
    if (seconds < 10)
        return `${(milliseconds / 1000).toFixed(1)} s`;
    return seconds < 90 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
function shortSha(sha) {
    return sha.slice(0, 7);
}
/** The lines of a list that a person typed, without blanks or padding. */
function listedLines(text) {
    return text
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean);
}
function paragraphs(...parts) {
    return parts.filter(Boolean).join('\n\n');
}


/***/ }),

/***/ 5928:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   $N: () => (/* binding */ codeOf),
/* harmony export */   AF: () => (/* binding */ Problem),
/* harmony export */   bD: () => (/* binding */ messageOf)
/* harmony export */ });
/** A failure that its reader, a maintainer or the model, can mend. The message names the cause and the remedy. */
class Problem extends Error {
}
function messageOf(error) {
    return error instanceof Error ? error.message : String(error);
}
/** The `code` of a system error, such as `ENOENT`. */
function codeOf(error) {
    return error?.code;
}


/***/ }),

/***/ 3537:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   eh: () => (/* binding */ summarize),
/* harmony export */   i2: () => (/* binding */ LONGEST_LINE),
/* harmony export */   mk: () => (/* binding */ Dispatcher),
/* harmony export */   nK: () => (/* binding */ LONGEST_RESULT)
/* harmony export */ });
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(7428);
/* harmony import */ var _model_budget_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(1368);
/* harmony import */ var _text_clip_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(9893);
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(5928);
/* harmony import */ var _tool_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(9601);





const LONGEST_RESULT = 40_000;
const LONGEST_LINE = 2000;
/** A call in a line: its first value says the most. */
function summarize({ name, input }) {
    const first = Object.values(input ?? {})[0];
    return (0,_text_clip_js__WEBPACK_IMPORTED_MODULE_1__/* .oneLine */ .TN)(typeof first === 'string' ? `${name}: ${first}` : name, 200);
}
/** The one path that every call takes: look up, validate, permit, run, redact, bound the size, log. */
class Dispatcher {
    options;
    #tools;
    constructor(tools, options) {
        this.options = options;
        const offered = tools.filter(({ name }) => options.permissions.isOffered(name));
        this.#tools = new Map(offered.map((tool) => [tool.name, tool]));
    }
    get definitions() {
        return [...this.#tools.values()].map(({ definition }) => definition);
    }
    /** Neighbouring reads run together. Anything else waits for what came before it, and is waited for. */
    async settle(calls) {
        const results = [];
        for (const call of calls) {
            const isRead = this.#tools.get(call.name)?.effect === 'reads';
            if (!isRead)
                await allOf(results);
            results.push(this.#settleOne(call));
            if (!isRead)
                await allOf(results);
        }
        return allOf(results);
    }
    async #settleOne(call) {
        const { agent, context } = this.options;
        const { journal, signal } = context;
        const started = performance.now();
        journal.emit({ type: 'tool_call', agent, id: call.id, tool: call.name, input: call.input });
        let result;
        try {
            signal.throwIfAborted();
            result = { text: await this.#perform(call), isError: false };
        }
        catch (error) {
            signal.throwIfAborted();
            if (error instanceof _model_budget_js__WEBPACK_IMPORTED_MODULE_0__/* .Stopped */ .C9)
                throw error;
            if (error instanceof _tool_js__WEBPACK_IMPORTED_MODULE_2__/* .Refusal */ .P)
                journal.emit({ type: 'refused', call: summarize(journal.redactor.redactData(call)) });
            result = { text: (0,_text_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .messageOf */ .bD)(error), isError: true };
        }
        // Redaction comes first, because it would not recognise a secret that had been cut in two.
        const text = bounded(journal.redactor.redact(result.text));
        const ms = performance.now() - started;
        journal.emit({ type: 'tool_result', agent, id: call.id, tool: call.name, text, isError: result.isError, ms });
        return { text, isError: result.isError };
    }
    async #perform(call) {
        const { permissions, around = (_, run) => run() } = this.options;
        const tool = this.#tools.get(call.name);
        if (!tool)
            throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Problem */ .AF(`There is no tool named ${call.name}. Use one of: ${[...this.#tools.keys()].join(', ')}.`);
        const input = tool.input.safeParse(call.input);
        if (!input.success)
            throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Problem */ .AF(`The input does not fit ${tool.name}'s schema.\n${zod__WEBPACK_IMPORTED_MODULE_4__/* .prettifyError */ .S1(input.error)}`);
        const mayShow = (path) => permissions.mayRead(path) && permissions.verdict(tool.name, path) !== 'deny';
        const context = { ...this.options.context, mayShow };
        this.#permit(tool, input.data, context);
        const output = tool.output.safeParse(await around(tool.effect, async () => tool.run(input.data, context)));
        if (!output.success)
            throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Problem */ .AF(`${tool.name} gave output that does not fit its schema.\n${zod__WEBPACK_IMPORTED_MODULE_4__/* .prettifyError */ .S1(output.error)}`);
        return tool.render(output.data);
    }
    #permit(tool, input, context) {
        const { permissions } = this.options;
        for (const subject of tool.subjects?.(input, context) ?? [undefined]) {
            if (permissions.verdict(tool.name, subject?.text) === 'allow')
                continue;
            const advice = permissions.policy.advice?.[tool.name] ?? 'Go on without it, and say so in your answer.';
            throw new _tool_js__WEBPACK_IMPORTED_MODULE_2__/* .Refusal */ .P(`${subject?.text ?? tool.name} is not allowed. ${advice}`);
        }
    }
}
/** Waits for every one even if some fail, so that nothing is still running when the run stops. */
async function allOf(promises) {
    await Promise.allSettled(promises);
    return Promise.all(promises);
}
function bounded(text) {
    const fitted = text.length <= LONGEST_RESULT ? text : (0,_text_clip_js__WEBPACK_IMPORTED_MODULE_1__/* .keepEnds */ .m7)((0,_text_clip_js__WEBPACK_IMPORTED_MODULE_1__/* .clipLines */ .U_)(text, LONGEST_LINE), LONGEST_RESULT);
    return fitted.trim() ? fitted.toWellFormed() : '(no output)';
}


/***/ }),

/***/ 9601:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   P: () => (/* binding */ Refusal),
/* harmony export */   u: () => (/* binding */ defineTool)
/* harmony export */ });
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8439);
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(5928);


/** A call that is not allowed, as opposed to one that failed. The report lists these. */
class Refusal extends _text_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .Problem */ .AF {
}
function jsonSchemaOf(schema) {
    const { $schema: _, ...rest } = zod__WEBPACK_IMPORTED_MODULE_1__/* .toJSONSchema */ .bl(schema, {
        io: 'input',
        // Bounds on every integer and string would be paid for in every request.
        override: ({ jsonSchema }) => {
            if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER)
                delete jsonSchema.maximum;
            if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER)
                delete jsonSchema.minimum;
            delete jsonSchema.minLength;
            delete jsonSchema.additionalProperties;
        },
    });
    return rest;
}
/** Every tool is made here, whatever its source. */
function defineTool(spec) {
    const { name, description } = spec;
    const input_schema = { ...(spec.inputJsonSchema ?? jsonSchemaOf(spec.input)), type: 'object' };
    return { ...spec, definition: { name, description, input_schema } };
}


/***/ })

};
