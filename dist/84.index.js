export const id = 84;
export const ids = [84];
export const modules = {

/***/ 651:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Gu: () => (/* binding */ readTextFile),
/* harmony export */   _4: () => (/* binding */ canWrite),
/* harmony export */   dV: () => (/* binding */ defaultBranchOf),
/* harmony export */   ux: () => (/* binding */ branchTip)
/* harmony export */ });
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(5928);
/* harmony import */ var _client_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(6584);


async function defaultBranchOf(github) {
    return (await github.api.repos.get(github.repo)).data.default_branch;
}
async function branchTip(github, branch) {
    const found = await (0,_client_js__WEBPACK_IMPORTED_MODULE_0__/* .unlessMissing */ .F2)(github.api.repos.getBranch({ ...github.repo, branch }));
    // Gitea calls the commit's hash `id`.
    return found && (found.commit.sha ?? found.commit.id);
}
async function readTextFile(github, commit, path) {
    const file = await (0,_client_js__WEBPACK_IMPORTED_MODULE_0__/* .unlessMissing */ .F2)(github.api.repos.getContent({ ...github.repo, path, ref: commit }));
    if (!file || Array.isArray(file) || file.type !== 'file')
        return undefined;
    if (file.encoding === 'none')
        throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Problem */ .AF(`${path} is larger than 1 MB. Make it shorter.`);
    return new TextDecoder().decode(Buffer.from(file.content, 'base64'));
}
/** By the permission API: `author_association` says nothing about what someone may do. */
async function canWrite(github, username) {
    const found = await (0,_client_js__WEBPACK_IMPORTED_MODULE_0__/* .unlessMissing */ .F2)(github.api.repos.getCollaboratorPermissionLevel({ ...github.repo, username }));
    return ['owner', 'admin', 'write'].includes(found?.permission ?? '');
}


/***/ }),

/***/ 9039:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   hX: () => (/* binding */ applyChange),
/* harmony export */   uQ: () => (/* binding */ describeChange)
/* harmony export */ });
/* unused harmony export contentOf */
/* harmony import */ var node_buffer__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4573);
/* harmony import */ var node_buffer__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_buffer__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _git_store_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(2337);
/* harmony import */ var _proposal_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(649);
// Between a tree in the store and the files of a proposal.



const LARGEST_FILE_MB = 25;
const LARGEST_CHANGE_MB = 40;
function contentOf(file) {
    if ('deleted' in file)
        return undefined;
    return 'text' in file ? Buffer.from(file.text) : Buffer.from(file.base64, 'base64');
}
function proposedFile({ path, after }, content) {
    if (!after || !content)
        return { path, deleted: true };
    const mode = after.mode;
    const text = (0,node_buffer__WEBPACK_IMPORTED_MODULE_0__.isUtf8)(content) ? content.toString() : undefined;
    const isPlain = text !== undefined && !/(?![\t\r\n])\p{Cc}/u.test(text);
    return isPlain ? { path, mode, text } : { path, mode, base64: content.toString('base64') };
}
/** The change from one tree to another, less what a proposal cannot carry. */
async function describeChange(store, from, to) {
    const differences = await store.differences(from, to);
    const blobs = differences.flatMap(({ after }) => (after && after.mode !== _git_store_js__WEBPACK_IMPORTED_MODULE_1__/* .SUBMODULE_MODE */ .F ? after.oid : []));
    const sizes = new Map((await store.sizesOf(blobs)).map((size, index) => [blobs[index], size]));
    const sizeOf = ({ after }) => sizes.get(after?.oid) ?? 0;
    const carried = [];
    const withheld = [];
    let total = 0;
    const objection = (difference) => {
        if (!(0,_proposal_js__WEBPACK_IMPORTED_MODULE_2__/* .isPublishablePath */ .xv)(difference.path))
            return 'its name is not valid UTF-8, or is reserved by git';
        if (difference.after?.mode === _git_store_js__WEBPACK_IMPORTED_MODULE_1__/* .SUBMODULE_MODE */ .F)
            return 'it is a submodule';
        if (sizeOf(difference) > LARGEST_FILE_MB * 2 ** 20)
            return `it is larger than ${LARGEST_FILE_MB} MB`;
        const isFull = total + sizeOf(difference) > LARGEST_CHANGE_MB * 2 ** 20 || carried.length >= _proposal_js__WEBPACK_IMPORTED_MODULE_2__/* .MOST_FILES */ .Q4;
        return isFull ? `the change is past its limit of ${LARGEST_CHANGE_MB} MB or ${_proposal_js__WEBPACK_IMPORTED_MODULE_2__/* .MOST_FILES */ .Q4} files` : undefined;
    };
    // Edits to existing files come first, so that a flood of new ones cannot crowd them out.
    for (const difference of differences.toSorted((a, b) => Number(!a.before) - Number(!b.before))) {
        const reason = objection(difference);
        if (reason)
            withheld.push({ path: difference.path, reason });
        else
            total += sizeOf(carried[carried.push(difference) - 1]);
    }
    const contents = await store.readBlobs(carried.flatMap(({ after }) => after?.oid ?? []));
    let next = 0;
    return {
        files: carried.map((difference) => proposedFile(difference, difference.after && contents[next++])),
        withheld,
    };
}
/** The tree that `files` make of `origin`. */
async function applyChange(store, origin, files) {
    const oids = await store.writeBlobs(files.flatMap((file) => contentOf(file) ?? []));
    let next = 0;
    const differences = files.map((file) => ({
        path: file.path,
        after: 'deleted' in file ? undefined : { mode: file.mode, oid: oids[next++] ?? '' },
    }));
    return store.treeWith(origin, differences);
}


/***/ }),

/***/ 649:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ot: () => (/* binding */ saveProposal),
/* harmony export */   Q4: () => (/* binding */ MOST_FILES),
/* harmony export */   Uj: () => (/* binding */ PROPOSAL_VERSION),
/* harmony export */   fI: () => (/* binding */ loadProposal),
/* harmony export */   xv: () => (/* binding */ isPublishablePath)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(3024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(2047);
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_10__ = __webpack_require__(7428);
/* harmony import */ var _journal_events_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(7010);
/* harmony import */ var _journal_notes_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(626);
/* harmony import */ var _text_clip_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(9893);
/* harmony import */ var _text_digest_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(11);
/* harmony import */ var _text_json_file_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(1124);
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(5928);
/* harmony import */ var _verify_evidence_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(6088);
/* harmony import */ var _workspace_paths_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(8545);










const PROPOSAL_VERSION = 1;
const MOST_FILES = 10_000;
const LARGEST_PROPOSAL_MB = 100;
const commit = zod__WEBPACK_IMPORTED_MODULE_7__/* .string */ .YjP().regex(/^[\da-f]{40}$/);
const isSafeComponent = (part) => !['', '.', '..'].includes(part) && !(0,_workspace_paths_js__WEBPACK_IMPORTED_MODULE_6__/* .isGitFolder */ .Z$)(part);
function isPublishablePath(path) {
    return (path.length <= 4096 && !/[\0\uFFFD]/.test(path) && path.isWellFormed() && path.split('/').every(isSafeComponent));
}
const path = zod__WEBPACK_IMPORTED_MODULE_7__/* .string */ .YjP().refine(isPublishablePath, 'is not a path inside a repository');
const mode = zod__WEBPACK_IMPORTED_MODULE_7__/* ["enum"] */ .k5n(['100644', '100755', '120000']);
const fileSchema = zod__WEBPACK_IMPORTED_MODULE_7__/* .union */ .KCZ([
    zod__WEBPACK_IMPORTED_MODULE_7__/* .strictObject */ .rej({ path, mode, text: zod__WEBPACK_IMPORTED_MODULE_7__/* .string */ .YjP() }),
    zod__WEBPACK_IMPORTED_MODULE_7__/* .strictObject */ .rej({ path, mode, base64: zod__WEBPACK_IMPORTED_MODULE_7__/* .string */ .YjP().regex(/^[\w+/=]*$/) }),
    zod__WEBPACK_IMPORTED_MODULE_7__/* .strictObject */ .rej({ path, deleted: zod__WEBPACK_IMPORTED_MODULE_7__/* .literal */ .euz(true) }),
]);
const withheldSchema = zod__WEBPACK_IMPORTED_MODULE_7__/* .object */ .Ikc({ path: zod__WEBPACK_IMPORTED_MODULE_7__/* .string */ .YjP(), reason: zod__WEBPACK_IMPORTED_MODULE_7__/* .string */ .YjP() });
/** All that a run produced, as plain data. It is also the checkpoint, and what passes from one job to another. */
const proposalSchema = zod__WEBPACK_IMPORTED_MODULE_7__/* .object */ .Ikc({
    version: zod__WEBPACK_IMPORTED_MODULE_7__/* .literal */ .euz(PROPOSAL_VERSION),
    id: zod__WEBPACK_IMPORTED_MODULE_7__/* .uuid */ .uRe(),
    request: zod__WEBPACK_IMPORTED_MODULE_7__/* .string */ .YjP(),
    base: commit,
    /** If set, `files` are measured from git's own merge of this commit into `base`. */
    merge: commit.optional(),
    files: zod__WEBPACK_IMPORTED_MODULE_7__/* .array */ .YOg(fileSchema)
        .max(MOST_FILES)
        .refine((files) => new Set(files.map(({ path }) => path)).size === files.length, 'names a file twice'),
    withheld: zod__WEBPACK_IMPORTED_MODULE_7__/* .array */ .YOg(withheldSchema),
    title: zod__WEBPACK_IMPORTED_MODULE_7__/* .string */ .YjP(),
    summary: zod__WEBPACK_IMPORTED_MODULE_7__/* .string */ .YjP(),
    stop: zod__WEBPACK_IMPORTED_MODULE_7__/* .object */ .Ikc({ reason: _journal_events_js__WEBPACK_IMPORTED_MODULE_1__/* .stopReasonSchema */ .kE, detail: zod__WEBPACK_IMPORTED_MODULE_7__/* .string */ .YjP() }),
    evidence: _verify_evidence_js__WEBPACK_IMPORTED_MODULE_5__/* .evidenceSchema */ .jU,
    notes: _journal_notes_js__WEBPACK_IMPORTED_MODULE_2__/* .notesSchema */ .XL,
});
function saveProposal(file, proposal) {
    (0,_text_json_file_js__WEBPACK_IMPORTED_MODULE_4__/* .writeJson */ .G)(file, { ...proposal, sha256: (0,_text_digest_js__WEBPACK_IMPORTED_MODULE_3__/* .sha256 */ .s)((0,_text_digest_js__WEBPACK_IMPORTED_MODULE_3__/* .canonicalJson */ .d)(proposal)) });
}
/** The checksum finds damage and careless edits. It is no signature, so the content is never trusted either. */
function loadProposal(file) {
    const refusal = (why, remedy = 'Run the propose job again.') => new _text_problem_js__WEBPACK_IMPORTED_MODULE_8__/* .Problem */ .AF(`The proposal at ${file} was refused: ${why}. ${remedy}`);
    const stats = node_fs__WEBPACK_IMPORTED_MODULE_0___default().statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile())
        throw refusal('there is no such file', "Download the propose job's artifact, and name its file in proposal_path.");
    if (stats.size > LARGEST_PROPOSAL_MB * 2 ** 20)
        throw refusal(`it is larger than ${LARGEST_PROPOSAL_MB} MB`, 'Ask for a smaller change.');
    let data;
    try {
        data = zod__WEBPACK_IMPORTED_MODULE_7__/* .looseObject */ ._H3({}).parse(JSON.parse(new TextDecoder().decode(node_fs__WEBPACK_IMPORTED_MODULE_0___default().readFileSync(file))));
    }
    catch {
        throw refusal('it is damaged, and is not a JSON object');
    }
    const { sha256: checksum, ...content } = data;
    if (typeof content.version === 'number' && content.version > PROPOSAL_VERSION) {
        throw refusal(`its format is version ${content.version}`, 'Use the same release of Patchbay in both jobs.');
    }
    if (checksum !== (0,_text_digest_js__WEBPACK_IMPORTED_MODULE_3__/* .sha256 */ .s)((0,_text_digest_js__WEBPACK_IMPORTED_MODULE_3__/* .canonicalJson */ .d)(content)))
        throw refusal('it was damaged or altered, and no longer matches its checksum');
    const parsed = proposalSchema.safeParse(content);
    if (!parsed.success)
        throw refusal(`it is not valid (${(0,_text_clip_js__WEBPACK_IMPORTED_MODULE_9__/* .keepStart */ .Og)(zod__WEBPACK_IMPORTED_MODULE_10__/* .prettifyError */ .S1(parsed.error), 500)})`);
    return parsed.data;
}


/***/ }),

/***/ 3099:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   F: () => (/* binding */ Checkpoint),
/* harmony export */   R: () => (/* binding */ recoverProposal)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(3024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _publish_change_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(9039);
/* harmony import */ var _publish_proposal_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(649);



/** Long enough that saving happens while the model thinks, rather than between the calls of one turn. */
const QUIET_MS = 200;
async function withChange(draft, worktree, tree) {
    const change = await (0,_publish_change_js__WEBPACK_IMPORTED_MODULE_1__/* .describeChange */ .uQ)(worktree.store, worktree.baseline, tree);
    const nested = [...worktree.newRepositories].map((path) => ({
        path,
        reason: 'it is a new submodule or nested repository',
    }));
    return { ...draft, files: change.files, withheld: [...change.withheld, ...nested] };
}
/** Keeps a proposal on disk that follows the work, for the post step to publish if this process is killed. */
class Checkpoint {
    folder;
    worktree;
    draft;
    #timer;
    #saving = Promise.resolve();
    #edits = 0;
    constructor(folder, worktree, draft) {
        this.folder = folder;
        this.worktree = worktree;
        this.draft = draft;
        (0,_publish_proposal_js__WEBPACK_IMPORTED_MODULE_2__/* .saveProposal */ .Ot)(folder.checkpoint, { ...draft(), files: [], withheld: [] });
    }
    async around(effect, run) {
        if (effect === 'reads' || effect === 'notes')
            return run();
        clearTimeout(this.#timer);
        this.#edits++;
        // A snapshot taken while a check runs would take in the files that it leaves behind.
        if (effect === 'runs')
            await this.#saving;
        node_fs__WEBPACK_IMPORTED_MODULE_0___default().writeFileSync(this.folder.unsaved, '');
        try {
            return await run();
        }
        finally {
            this.#timer = setTimeout(() => void this.save().catch(() => undefined), QUIET_MS);
        }
    }
    /** Saves the workspace as it is now, and returns its tree and the proposal. */
    save() {
        clearTimeout(this.#timer);
        const edits = this.#edits;
        const saved = this.#saving.then(async () => {
            const tree = await this.worktree.snapshot();
            const proposal = await withChange(this.draft(), this.worktree, tree);
            (0,_publish_proposal_js__WEBPACK_IMPORTED_MODULE_2__/* .saveProposal */ .Ot)(this.folder.checkpoint, proposal);
            if (edits === this.#edits)
                node_fs__WEBPACK_IMPORTED_MODULE_0___default().rmSync(this.folder.unsaved, { force: true });
            return { tree, proposal };
        });
        this.#saving = saved.catch(() => undefined);
        return saved;
    }
}
/** What a killed run had done. The workspace is consulted only for edits made since the last save. */
async function recoverProposal(folder, worktree) {
    if (!node_fs__WEBPACK_IMPORTED_MODULE_0___default().existsSync(folder.checkpoint))
        return undefined;
    const saved = (0,_publish_proposal_js__WEBPACK_IMPORTED_MODULE_2__/* .loadProposal */ .fI)(folder.checkpoint);
    if (!worktree?.isBorrowed || !node_fs__WEBPACK_IMPORTED_MODULE_0___default().existsSync(folder.unsaved))
        return saved;
    const proposal = await withChange(saved, worktree, await worktree.snapshot());
    (0,_publish_proposal_js__WEBPACK_IMPORTED_MODULE_2__/* .saveProposal */ .Ot)(folder.checkpoint, proposal);
    node_fs__WEBPACK_IMPORTED_MODULE_0___default().rmSync(folder.unsaved);
    return proposal;
}


/***/ }),

/***/ 4958:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  c: () => (/* binding */ deliver)
});

// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(3024);
var external_node_fs_default = /*#__PURE__*/__webpack_require__.n(external_node_fs_);
// EXTERNAL MODULE: ./src/git/git.ts
var git_git = __webpack_require__(308);
// EXTERNAL MODULE: ./src/git/store.ts
var git_store = __webpack_require__(2337);
// EXTERNAL MODULE: ./src/publish/change.ts
var change = __webpack_require__(9039);
;// CONCATENATED MODULE: ./src/publish/inspect.ts
// Decides what of a proposal may leave the runner. It reads trees and raw blobs, and runs nothing of the repository's.



async function changedFiles(store, origin, tree) {
    const [differences, renames] = await Promise.all([store.differences(origin, tree), store.renames(origin, tree)]);
    const entries = differences.flatMap(({ before, after }) => [before, after]);
    const oids = [...new Set(entries.flatMap((entry) => (entry && entry.mode !== git_store/* SUBMODULE_MODE */.F ? entry.oid : [])))];
    const texts = new Map((await store.readBlobs(oids)).map((blob, index) => [oids[index], blob.toString('latin1')]));
    const [targets, sources] = [new Map(renames), new Map(renames.map(([from, to]) => [to, from]))];
    return differences.map((difference) => ({
        ...difference,
        oldText: texts.get(difference.before?.oid) ?? '',
        newText: texts.get(difference.after?.oid) ?? '',
        renamedFrom: sources.get(difference.path),
        renamedTo: targets.get(difference.path),
    }));
}
/** The `filter` attribute of each path, before or after the change. A filter's program is never run. */
async function filtersOf(store, trees, paths) {
    const filters = new Map();
    for (const tree of trees) {
        const fields = await store.withIndexOf(tree, (git) => git.fields(['check-attr', '--cached', '-z', '--stdin', 'filter'], { input: (0,git_git/* nulSeparated */.$Y)(paths) }));
        for (let index = 0; index < fields.length; index += 3) {
            const [path = '', , filter = ''] = fields.slice(index, index + 3);
            if (filter !== 'unspecified' && filter !== 'unset')
                filters.set(path, filter);
        }
    }
    return filters;
}
/** A secret that the file, or the one it was moved from, already held is not added by the change. */
function addedSecret(file, earlier, redactor) {
    // Without its NUL bytes, UTF-16 text reads like any other.
    const readable = (text) => Buffer.from(text.replaceAll('\0', ''), 'latin1').toString();
    const known = file.before ? `${file.path}\n${readable(earlier)}` : readable(earlier);
    return redactor.find(`${file.path}\n${readable(file.newText)}`, file.path).find(({ value }) => !known.includes(value))
        ?.kind;
}
function objectionTo(file, earlier, filter, inspector) {
    if (inspector.isProtected(file.path))
        return 'it is protected';
    if (file.before?.mode === git_store/* SUBMODULE_MODE */.F || file.path === '.gitmodules')
        return 'it changes a submodule';
    if (filter === 'lfs')
        return 'it is stored with Git LFS, and Patchbay uploads no LFS objects';
    if (filter)
        return `it needs the git filter "${filter}", and Patchbay runs no filters`;
    const secret = file.after && addedSecret(file, earlier, inspector.redactor);
    return secret && `it adds what looks like a secret (${secret})`;
}
/** Half a rename would delete or duplicate a file, and a file in a folder's place would delete what is in it. */
function dependsOn(file, other) {
    const isNested = other.startsWith(`${file.path}/`) || file.path.startsWith(`${other}/`);
    return isNested || other === file.renamedFrom || other === file.renamedTo;
}
const hasConflictMarkers = (text) => /^(<{7}|>{7})( |\r?$)/m.test(text);
async function inspect(proposal, inspector) {
    const { store } = inspector;
    const merged = proposal.merge ? await store.merge(proposal.base, proposal.merge) : undefined;
    const origin = merged?.tree ?? (await store.treeOf(proposal.base));
    const whole = proposal.files.length > 0 ? await (0,change/* applyChange */.hX)(store, origin, proposal.files) : origin;
    const all = whole === origin ? [] : await changedFiles(store, origin, whole);
    const trees = all.some(({ path }) => path.endsWith('.gitattributes')) ? [origin, whole] : [origin];
    const filters = await filtersOf(store, all.length > 0 ? trees : [], all.map(({ path }) => path));
    const byPath = new Map(all.map((file) => [file.path, file]));
    const reasons = new Map();
    for (const file of all) {
        const earlier = byPath.get(file.renamedFrom ?? file.path)?.oldText ?? '';
        const reason = objectionTo(file, earlier, filters.get(file.path), inspector);
        if (reason)
            reasons.set(file.path, reason);
    }
    for (const path of reasons.keys()) {
        for (const file of all.filter((other) => !reasons.has(other.path) && dependsOn(other, path))) {
            reasons.set(file.path, 'it is part of a move that involves a withheld file');
        }
    }
    const files = all.filter(({ path }) => !reasons.has(path));
    const tree = reasons.size > 0 ? await store.treeWith(origin, files) : whole;
    const withheld = [...reasons].map(([path, reason]) => ({ path: inspector.redactor.redact(path), reason }));
    const screened = {
        ...proposal,
        files: proposal.files.filter(({ path }) => !reasons.has(path)),
        withheld: [...proposal.withheld, ...withheld],
    };
    const unresolved = merged ? await unresolvedIn(store, tree, merged.conflicts, files) : [];
    return { proposal: screened, origin, tree, files, unresolved };
}
async function unresolvedIn(store, tree, conflicts, files) {
    const copied = files.filter((file) => hasConflictMarkers(file.newText) && !hasConflictMarkers(file.oldText));
    const unresolved = new Set(copied.map(({ path }) => path));
    for (const path of conflicts) {
        if (hasConflictMarkers((await store.fileAt(tree, path))?.toString('latin1') ?? ''))
            unresolved.add(path);
    }
    return [...unresolved];
}

// EXTERNAL MODULE: ./src/publish/proposal.ts
var publish_proposal = __webpack_require__(649);
// EXTERNAL MODULE: ./src/github/markers.ts
var markers = __webpack_require__(3400);
// EXTERNAL MODULE: ./src/github/pulls.ts
var pulls = __webpack_require__(4487);
// EXTERNAL MODULE: ./src/task/branches.ts
var branches = __webpack_require__(5685);
// EXTERNAL MODULE: ./src/text/format.ts
var format = __webpack_require__(8488);
// EXTERNAL MODULE: ./src/text/markdown.ts
var markdown = __webpack_require__(6590);
// EXTERNAL MODULE: ./src/text/problem.ts
var problem = __webpack_require__(5928);
// EXTERNAL MODULE: ./src/text/digest.ts
var digest = __webpack_require__(11);
;// CONCATENATED MODULE: ./src/publish/fingerprint.ts

/** Names a change by its files and its added and removed lines, so that it is the same after the base has moved. */
function fingerprintOf(patch) {
    const files = patch.split(/^(?=diff --git )/m).filter((file) => file.startsWith('diff --git '));
    const essence = files.map((file) => {
        const [header = '', ...hunks] = file.split(/^@@.*\n/m);
        const lines = hunks.flatMap((hunk) => hunk.split('\n')).filter((line) => /^[+-]/.test(line));
        const binary = hunks.length === 0 ? /^index \w+\.\.(\w{7})/m.exec(header)?.[1] : undefined;
        return [header.split('\n')[0], /^new mode .*/m.exec(header)?.[0], binary, ...lines].join('\n');
    });
    return (0,digest/* sha256 */.s)(essence.sort().join('\0')).slice(0, 16);
}

// EXTERNAL MODULE: ./src/text/clip.ts
var clip = __webpack_require__(9893);
// EXTERNAL MODULE: ./src/text/defuse.ts
var defuse = __webpack_require__(9489);
// EXTERNAL MODULE: ./src/publish/wording.ts
var wording = __webpack_require__(2355);
;// CONCATENATED MODULE: ./src/publish/land.ts
// Puts a change on a branch. Doing so twice gives one commit.





const AUTHOR = {
    name: 'github-actions[bot]',
    email: '41898282+github-actions[bot]@users.noreply.github.com',
};
const MOST_ATTEMPTS = 4;
function commitMessage(proposal) {
    const summary = (0,clip/* keepStart */.Og)((0,defuse/* defusePlain */.b7)(proposal.summary).trim(), 4000);
    return `${(0,format/* paragraphs */.qN)((0,wording/* titleOf */.Gg)(proposal), summary, `Patchbay-Proposal: 1 ${proposal.id}`)}\n`;
}
/** The id of the proposal that a commit of the harness's came from. */
function proposalOf(message) {
    return /^Patchbay-Proposal: 1 (\S+)$/m.exec(message)?.[1];
}
function pushing(store, remote) {
    return async ({ tree, parents, message }, branch, expected) => {
        const commit = await store.commit(tree, parents, message, AUTHOR);
        await remote.push(commit, branch, expected);
        return commit;
    };
}
class Lander {
    store;
    remote;
    deliver;
    change;
    constructor(store, remote, deliver, change) {
        this.store = store;
        this.remote = remote;
        this.deliver = deliver;
        this.change = change;
    }
    /** Adds to whatever is on the branch, however it has moved. Returns nothing on a conflict. */
    async append(branch) {
        let tip = await this.remote.tipOf(branch);
        for (let attempt = 1;; attempt++) {
            try {
                return await this.#appendTo(branch, tip);
            }
            catch (error) {
                // Someone else pushed, or our own push took effect although it was reported as failed.
                const now = await this.remote.tipOf(branch).catch(() => tip);
                if (now === tip || attempt === MOST_ATTEMPTS)
                    throw error;
                tip = now;
            }
        }
    }
    /** Starts the branch afresh, provided that it is still at `tip`. */
    async replace(branch, tip) {
        try {
            return await this.#onBase(branch, tip);
        }
        catch (error) {
            const now = await this.remote.tipOf(branch).catch(() => tip);
            if (now === tip)
                throw error;
            return now && (await this.isOurs(now)) ? { commit: now, wasRebased: false } : undefined;
        }
    }
    /** Whether this very proposal made the commit. */
    async isOurs(commit) {
        await this.remote.ensureCommit(commit);
        return proposalOf(await this.store.messageOf(commit)) === this.change.proposal.id;
    }
    async #onBase(branch, expected) {
        const { tree, proposal } = this.change;
        const parents = proposal.merge ? [proposal.base, proposal.merge] : [proposal.base];
        return {
            commit: await this.deliver({ tree, parents, message: commitMessage(proposal) }, branch, expected),
            wasRebased: false,
        };
    }
    async #appendTo(branch, tip) {
        const { tree, proposal } = this.change;
        if (!tip || tip === proposal.base)
            return this.#onBase(branch, tip);
        await this.remote.ensureCommit(tip);
        const replayed = await this.store.replay(proposal.base, tree, tip);
        if (!replayed)
            return undefined;
        const wasRebased = replayed !== tree;
        const isThere = replayed === (await this.store.treeOf(tip)) && (!proposal.merge || (await this.isOurs(tip)));
        if (isThere)
            return { commit: tip, wasRebased };
        const parents = proposal.merge ? [tip, proposal.merge] : [tip];
        return {
            commit: await this.deliver({ tree: replayed, parents, message: commitMessage(proposal) }, branch, tip),
            wasRebased,
        };
    }
}
const REMEDIES = [
    [/workflows?`? permission/i, 'The token may not change workflow files. Apply the patch yourself.'],
    [
        /GH0(06|13)|rule violation|protected branch/i,
        "A repository rule refused the push. Exempt the agent's branches from it, or change `branch_prefix`.",
    ],
    [
        /\b401\b|Authentication failed|could not read Username|Bad credentials/i,
        'The token was not accepted. An App token expires after an hour: lower `timeout_minutes`, or publish from a second job.',
    ],
    [/\b403\b|denied|not accessible/i, 'The token may not write. Give the job `permissions: contents: write`.'],
    [
        /cannot lock ref|exists; cannot create/i,
        'Another branch is in the way of this name. Delete it, or change `branch_prefix`.',
    ],
];
function pushRemedy(error) {
    const output = error instanceof git_git/* GitError */.XS ? error.output : error.message;
    return (REMEDIES.find(([pattern]) => pattern.test(output))?.[1] ??
        'Run the job again once the cause has passed, or apply the patch yourself.');
}

// EXTERNAL MODULE: ./src/github/client.ts
var client = __webpack_require__(6584);
;// CONCATENATED MODULE: ./src/publish/pull-body.ts





const LONGEST_SUMMARY = 8000;
const REMEMBERED_CHANGES = 20;
/** A part of the body that each run replaces. Whatever is outside these, a person's edits too, is kept. */
const block = (name, content) => `<!-- patchbay-${name} -->\n\n${content}\n\n<!-- /patchbay-${name} -->`;
function withBlock(body, name, content) {
    const pattern = new RegExp(`^<!-- patchbay-${name} -->[^]*?^<!-- /patchbay-${name} -->`, 'm');
    return pattern.test(body)
        ? body.replace(pattern, () => block(name, content))
        : (0,format/* paragraphs */.qN)(body, block(name, content));
}
function pull_body_status({ proposal, ciWaits, triggerPhrase }) {
    const isUnfinished = proposal.stop.reason !== 'finished';
    return (0,format/* paragraphs */.qN)(!wording/* isReady */.i_(proposal) && `**Not ready to merge.** To carry on, comment \`${triggerPhrase} continue\`.`, wording/* whyStopped */.kE(proposal), isUnfinished && wording/* checklist */.D4(proposal.notes.todos), wording/* verdict */.WJ(proposal), ciWaits && `ℹ️ ${wording/* CI_WAITS */.sp}`);
}
function checks({ proposal, commit }) {
    const results = wording/* checksTable */.Et(proposal.evidence);
    return (0,markdown/* section */.uW)('Checks', results && `Run by the harness, for ${(0,format/* shortSha */.Fu)(commit)}.\n\n${results}`) ?? '';
}
function story({ proposal, files }, limit) {
    const summary = (0,defuse/* quoted */.TL)(proposal.summary, limit);
    return (0,format/* paragraphs */.qN)(summary && `In the agent's words:\n\n${summary}`, wording/* fileList */.$Y(files));
}
function closing({ proposal, files, wasRebased, runUrl }) {
    return (0,format/* paragraphs */.qN)((0,markdown/* section */.uW)('Worth a second look', wording/* secondLook */.Qy(proposal, files, wasRebased)), wording/* footer */.qr(proposal.notes, runUrl));
}
function newPullBody(facts) {
    const marker = (0,markers/* writeMarker */.en)({ kind: 'pull', proposal: facts.proposal.id, changes: [facts.fingerprint] });
    const bodyWith = (limit) => (0,format/* paragraphs */.qN)(marker, facts.purpose, block('status', pull_body_status(facts)), (0,markdown/* section */.uW)('What changed and why', story(facts, limit)), block('checks', checks(facts)), closing(facts));
    const body = bodyWith(LONGEST_SUMMARY);
    return body.length <= wording/* LONGEST_BODY */._l ? body : bodyWith(500).slice(0, wording/* LONGEST_BODY */._l).toWellFormed();
}
/** Nothing if the body has no room left: the run's comment tells the same story. */
function updatedPullBody(existing, facts) {
    const earlier = (0,markers/* readMarker */.t7)(existing);
    const known = earlier?.kind === 'pull' ? earlier : { proposal: '', changes: [] };
    const changes = [...new Set([...known.changes, facts.fingerprint])].slice(-REMEMBERED_CHANGES);
    const text = earlier ? existing.replace(/^.*?-->\s*/, '') : existing;
    const current = (0,format/* paragraphs */.qN)((0,markers/* writeMarker */.en)({ kind: 'pull', proposal: known.proposal, changes }), withBlock(withBlock(text, 'status', pull_body_status(facts)), 'checks', checks(facts)));
    const heading = `Added in ${(0,format/* shortSha */.Fu)(facts.commit)}`;
    const isNews = facts.files.length > 0 &&
        !existing.includes(`### ${heading}`) &&
        !existing.includes(`for ${(0,format/* shortSha */.Fu)(facts.commit)}.`);
    const longer = isNews
        ? (0,format/* paragraphs */.qN)(current, (0,markdown/* section */.uW)(heading, story(facts, LONGEST_SUMMARY / 2)), closing(facts))
        : current;
    return [longer, current].find((body) => body.length <= wording/* LONGEST_BODY */._l);
}

;// CONCATENATED MODULE: ./src/publish/pull-request.ts







/** Collects what went wrong with the trimmings. None of it undoes the delivery. */
async function attempting(what, remarks, action) {
    try {
        await action();
        return true;
    }
    catch (error) {
        remarks.push(`Could not ${what}: ${(0,markdown/* code */.aY)((0,clip/* oneLine */.TN)((0,problem/* messageOf */.bD)(error), 300))}`);
        return false;
    }
}
async function create(github, { branch, base, draft }, facts) {
    const fields = { head: branch, base, draft, title: (0,wording/* titleOf */.Gg)(facts.proposal), body: newPullBody(facts) };
    const find = () => (0,pulls/* openPullFrom */.M2)(github, branch);
    try {
        const send = async () => pulls/* pullSchema */.lW.parse((await github.api.pulls.create({ ...github.repo, ...fields, ...client/* NOT_REPEATED */.JK })).data);
        return await github.createOnce(send, find);
    }
    catch (error) {
        if (draft && (0,client/* statusOf */.c2)(error) === 422 && /draft/i.test((0,problem/* messageOf */.bD)(error)))
            return create(github, { branch, base, draft: false }, facts);
        const existing = await find().catch(() => undefined);
        if (existing)
            return existing;
        throw error;
    }
}
async function openPull(github, aim, facts, { labels, reviewers }, remarks) {
    const pull = await create(github, aim, facts);
    if (labels.length > 0) {
        await attempting('add the labels', remarks, () => github.api.issues.addLabels({ ...github.repo, issue_number: pull.number, labels }));
    }
    if (reviewers.length > 0) {
        const names = reviewers.map((name) => name.replace(/^@/, ''));
        const teams = names.filter((name) => name.includes('/')).map((name) => name.replace(/^.*\//, ''));
        const people = names.filter((name) => !name.includes('/'));
        const request = { ...github.repo, pull_number: pull.number, reviewers: people, team_reviewers: teams };
        await attempting('request the reviewers', remarks, () => github.api.pulls.requestReviewers(request));
    }
    return pull;
}
/** Brings the agent's own pull request up to date with a run. */
async function refreshPull(github, pull, draft, facts, remarks) {
    const body = updatedPullBody(pull.body ?? '', facts);
    if (body && body !== pull.body) {
        await attempting('update the description', remarks, () => github.api.pulls.update({ ...github.repo, pull_number: pull.number, body }));
    }
    const what = draft ? 'turn it into a draft' : 'mark it ready for review';
    const isSet = Boolean(pull.draft) === draft || (await attempting(what, remarks, () => (0,pulls/* setDraft */.iR)(github, pull, draft)));
    return isSet ? { ...pull, draft } : pull;
}
function pullRemedy(error) {
    if (/not permitted to create/i.test((0,problem/* messageOf */.bD)(error))) {
        return 'Turn on the setting "Allow GitHub Actions to create and approve pull requests", under Settings → Actions → General.';
    }
    if ((0,client/* statusOf */.c2)(error) === 403)
        return 'Give the job `permissions: pull-requests: write`.';
    return `GitHub said: ${(0,markdown/* code */.aY)((0,problem/* messageOf */.bD)(error))}`;
}

;// CONCATENATED MODULE: ./src/publish/publish.ts










class Publisher {
    context;
    change;
    #remarks = [];
    #lander;
    constructor(context, change) {
        this.context = context;
        this.change = change;
        const { store, remote } = context;
        this.#lander = new Lander(store, remote, pushing(store, remote), change);
    }
    /** Never throws: if the work cannot be delivered, the result is a patch and the reason. */
    async publish(destination) {
        const { files, proposal, unresolved } = this.change;
        try {
            if (unresolved.length > 0) {
                this.#remarks.push(`The merge was not pushed, because conflict markers remain in ${(0,markdown/* codeList */.E5)(unresolved)}.`);
                return this.#delivery(files.length > 0 ? 'proposed' : 'answered');
            }
            if (files.length === 0 && !proposal.merge)
                return await this.#withoutChange(destination);
            if (destination.kind === 'fork')
                return this.#patchOnly('Patchbay does not push to forks, or bring their code into this repository.');
            if (destination.pull)
                return await this.#toPull(await (0,pulls/* getPull */.Cs)(this.context.github, destination.pull), destination);
            return await this.#toNewPull(destination);
        }
        catch (error) {
            const remedy = pushRemedy(error);
            return this.#patchOnly((0,format/* paragraphs */.qN)(`The change could not be pushed. ${remedy}`, (0,wording/* outputBlock */.JE)((0,problem/* messageOf */.bD)(error), 2000)));
        }
    }
    /** A run may finish earlier work without adding to it, and its checks then decide the state of the pull request. */
    async #withoutChange(destination) {
        const { proposal } = this.change;
        if (destination.kind === 'agent' && destination.pull && proposal.evidence.after.length > 0) {
            const pull = await (0,pulls/* getPull */.Cs)(this.context.github, destination.pull).catch(() => undefined);
            if (pull?.state === 'open' && pull.head.sha === proposal.base) {
                const facts = await this.#facts({ commit: proposal.base, wasRebased: false });
                return this.#delivery('answered', await refreshPull(this.context.github, pull, !(0,wording/* isReady */.i_)(proposal), facts, this.#remarks));
            }
        }
        return this.#delivery('answered');
    }
    #toNewPull({ branch, base, ...rest }) {
        const { issue, task } = rest.kind === 'agent' ? rest : {};
        const purpose = issue ? `Closes #${issue}` : task && `From the task ${(0,markdown/* code */.aY)(task)}.`;
        return this.#toAgentBranch({ name: branch, base, purpose, isDraft: !(0,wording/* isReady */.i_)(this.change.proposal) });
    }
    async #toPull(pull, { kind, branch }) {
        if (pull.state !== 'open')
            return this.#patchOnly(`#${pull.number} was closed during the run, so nothing was pushed.`);
        const isDraft = !(0,wording/* isReady */.i_)(this.change.proposal);
        const beside = (why) => {
            this.#remarks.push(`${(0,markdown/* code */.aY)(branch)} was left as it is, because ${why}.`);
            const name = `${this.context.settings.branch_prefix}pr-${pull.number}`;
            return this.#toAgentBranch({
                name,
                base: branch,
                purpose: `For #${pull.number}. It is not on that branch because ${why}.`,
                isDraft: true,
            });
        };
        if (this.#isBase(branch))
            return beside('Patchbay never pushes to a base branch');
        if (kind === 'person' && isDraft)
            return beside('the work is unfinished or fails the checks');
        const landed = await this.#lander.append(branch);
        if (!landed)
            return beside('it moved during the run, and the change conflicts with what was pushed');
        const facts = await this.#facts(landed);
        const current = kind === 'agent' ? await refreshPull(this.context.github, pull, isDraft, facts, this.#remarks) : pull;
        return this.#delivery('updated', current, branch, facts);
    }
    async #toAgentBranch(target) {
        for await (const branch of (0,branches/* branchesNamed */.a)(this.context.github, target.name)) {
            const landed = await this.#landOn(branch, target.base);
            if (landed)
                return this.#withPull(branch, target, await this.#facts(landed, target.purpose));
        }
        throw new Error('The search for a branch ends by throwing.');
    }
    async #landOn(branch, base) {
        const { name, tip, open } = branch;
        if (this.#isBase(name) || name === base)
            return undefined;
        if (!tip || open || (await this.#lander.isOurs(tip)))
            return this.#lander.append(name);
        return (await this.#isDisposable(branch, tip)) ? this.#lander.replace(name, tip) : undefined;
    }
    /** A branch with no open pull request may be started afresh only if no person's commit would be lost. */
    async #isDisposable({ closed }, tip) {
        const { store, remote } = this.context;
        const fork = await remote.mergeBase(tip, this.change.proposal.base);
        if (fork) {
            const commits = await store.git.fields(['log', '-z', '--format=%B', `${fork}..${tip}`]);
            if (commits.every(proposalOf))
                return true;
        }
        // GitHub keeps the commits of a closed pull request.
        const [last] = closed;
        return last !== undefined && ((await remote.resolve(`refs/pull/${last.number}/head`)) ?? last.head.sha) === tip;
    }
    async #withPull({ name, open }, { base, isDraft }, facts) {
        const { github, settings } = this.context;
        if (open) {
            const marker = (0,markers/* readMarker */.t7)(open.body);
            const result = marker?.kind === 'pull' && marker.proposal === facts.proposal.id ? 'opened' : 'updated';
            return this.#delivery(result, await refreshPull(github, open, isDraft, facts, this.#remarks), name, facts);
        }
        try {
            const pull = await openPull(github, { branch: name, base, draft: isDraft }, facts, settings, this.#remarks);
            return this.#delivery('opened', pull, name, facts);
        }
        catch (error) {
            const encode = (ref) => ref.split('/').map(encodeURIComponent).join('/').replace(/[()]/g, '\\$&');
            const link = `${github.webUrl}/compare/${encode(base)}...${encode(name)}?expand=1`;
            this.#remarks.push(`The pull request could not be opened: [open it yourself](${link}). ${pullRemedy(error)}`);
            return this.#delivery('pushed', undefined, name, { ...facts, ciWaits: false });
        }
    }
    #isBase(branch) {
        return branch === this.context.defaultBranch || branch === this.context.settings.base_branch;
    }
    async #facts(landed, purpose) {
        const { github, store, settings, runUrl } = this.context;
        const { proposal, files, origin, tree } = this.change;
        const fingerprint = fingerprintOf((await store.patch(origin, tree)).toString());
        const ciWaits = (await github.login()) === markers/* ACTIONS_BOT */.aX;
        return {
            ...landed,
            proposal,
            files,
            fingerprint,
            purpose,
            ciWaits,
            runUrl,
            triggerPhrase: settings.trigger_phrase,
        };
    }
    #patchOnly(why) {
        this.#remarks.push(why);
        return this.#delivery('proposed');
    }
    #delivery(result, pull, branch, facts) {
        const link = pull && { number: pull.number, url: pull.html_url, draft: Boolean(pull.draft) };
        const { commit, wasRebased, ciWaits } = facts ?? {};
        return { result, pull: link, branch, commit, wasRebased, ciWaits, remarks: this.#remarks };
    }
}

// EXTERNAL MODULE: ./src/report/live-comment.ts
var live_comment = __webpack_require__(4194);
// EXTERNAL MODULE: ./src/report/report.ts
var report = __webpack_require__(8850);
// EXTERNAL MODULE: ./src/settings/protected-paths.ts
var protected_paths = __webpack_require__(562);
// EXTERNAL MODULE: ./src/verify/evidence.ts
var verify_evidence = __webpack_require__(6088);
;// CONCATENATED MODULE: ./src/run/deliver.ts









function outcomeOf(run, delivery, change, patch) {
    const { stop, evidence, notes } = change.proposal;
    const { pull, branch, commit } = delivery;
    const result = stop.reason === 'error' && delivery.result === 'answered' ? 'failed' : delivery.result;
    const room = run.state.record ? live_comment/* LiveComment */.W.roomBeside(run.state.record) : wording/* LONGEST_BODY */._l;
    const message = [stop.detail, ...delivery.remarks, `Result: ${result}. ${pull?.url ?? branch ?? ''}`];
    return run.journal.redactor.redactData({
        outputs: {
            result,
            stop_reason: stop.reason,
            verification: (0,verify_evidence/* verificationOf */.zM)(evidence),
            pull_request_number: pull && String(pull.number),
            pull_request_url: pull?.url,
            branch,
            commit_sha: commit,
            cost_usd: notes.costUsd.toFixed(4),
            proposal_path: run.folder.proposal,
        },
        message: message.filter(Boolean).join('\n').trim(),
        report: (0,report/* finalReport */.PR)(delivery, change, patch, run.frame, room - 200),
    });
}
/** The one way from a proposal to its result: for one job, for two, and for the post step. */
async function deliver(run, proposal, { settings, destination, defaultBranch }) {
    const { github, journal, folder } = run;
    const { store, remote } = await run.repo();
    const change = await inspect(proposal, { store, redactor: journal.redactor, isProtected: (0,protected_paths/* protectedPaths */.R)(settings) });
    (0,publish_proposal/* saveProposal */.Ot)(folder.proposal, change.proposal);
    run.addToRecord({ todos: proposal.notes.todos, approvals: proposal.notes.approvals });
    const context = { github, store, remote, settings, defaultBranch, runUrl: run.host.runUrl };
    const delivery = await new Publisher(context, change).publish(destination);
    if (delivery.result !== 'proposed')
        return outcomeOf(run, delivery, change, undefined);
    const patch = await store.patch(change.origin, change.tree, '--binary');
    external_node_fs_default().writeFileSync(folder.patch, patch);
    return outcomeOf(run, delivery, change, patch.toString());
}


/***/ }),

/***/ 562:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   R: () => (/* binding */ protectedPaths)
/* harmony export */ });
/* unused harmony export matchingGlobs */
/* harmony import */ var picomatch__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(4006);
/* harmony import */ var picomatch__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(picomatch__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var _schema_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(513);


const ALWAYS = ['.github/workflows', '.github/actions', '{,.github/,docs/}CODEOWNERS', _schema_js__WEBPACK_IMPORTED_MODULE_0__/* .SETTINGS_FILE */ .tP];
/** A glob that names a folder covers what is in it. Case is ignored, as some file systems ignore it. */
function matchingGlobs(globs) {
    const patterns = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, '')).filter(Boolean);
    const isMatch = picomatch__WEBPACK_IMPORTED_MODULE_1___default()(patterns, { dot: true, nocase: true, nonegate: true, flags: 'is' });
    return (path) => path.split('/').some((_, depth, parts) => isMatch(parts.slice(0, depth + 1).join('/')));
}
function protectedPaths(settings) {
    const matches = matchingGlobs([...ALWAYS, ...settings.protected_paths]);
    // A link in place of .github would swap every protected file beneath it at once.
    return (path) => path.toLowerCase() === '.github' || matches(path);
}


/***/ }),

/***/ 5685:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   _: () => (/* binding */ openBranchNamed),
/* harmony export */   a: () => (/* binding */ branchesNamed)
/* harmony export */ });
/* harmony import */ var _github_pulls_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4487);
/* harmony import */ var _github_repository_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(651);
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(5928);



const MOST_NAMES = 20;
/** The usual name, then the names used when that one holds someone else's work. */
async function* branchesNamed(github, usual) {
    for (let number = 1; number <= MOST_NAMES; number++) {
        const name = number === 1 ? usual : `${usual}--${number}`;
        const [tip, pulls] = await Promise.all([(0,_github_repository_js__WEBPACK_IMPORTED_MODULE_1__/* .branchTip */ .ux)(github, name), (0,_github_pulls_js__WEBPACK_IMPORTED_MODULE_0__/* .pullsFrom */ .XO)(github, name)]);
        const open = pulls.find(({ state }) => state === 'open');
        yield { name, tip, open, closed: pulls.filter(({ state }) => state !== 'open') };
    }
    throw new _text_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .Problem */ .AF(`${usual} and ${MOST_NAMES - 1} numbered branches beside it are in use. Delete some of them.`);
}
/** The branch of this name that has an open pull request, if there is one. */
async function openBranchNamed(github, usual) {
    for await (const branch of branchesNamed(github, usual)) {
        if (branch.open)
            return branch;
        if (!branch.tip && branch.closed.length === 0)
            break;
    }
    return undefined;
}


/***/ }),

/***/ 11:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   d: () => (/* binding */ canonicalJson),
/* harmony export */   s: () => (/* binding */ sha256)
/* harmony export */ });
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7598);
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_crypto__WEBPACK_IMPORTED_MODULE_0__);

function sha256(data) {
    return (0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.createHash)('sha256').update(data).digest('hex');
}
/** JSON with sorted keys, so that equal values have equal text. */
function canonicalJson(value) {
    return JSON.stringify(value, (_key, inner) => inner && typeof inner === 'object' && !Array.isArray(inner)
        ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
        : inner);
}


/***/ })

};
