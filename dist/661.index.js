export const id = 661;
export const ids = [661];
export const modules = {

/***/ 6661:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

__webpack_require__.r(__webpack_exports__);
/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   main: () => (/* binding */ main)
/* harmony export */ });
/* harmony import */ var _actions_core__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(6421);
/* harmony import */ var _report_job_log_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(7725);
/* harmony import */ var _run_folder_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(8705);
/* harmony import */ var _runner_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(5856);
/* harmony import */ var _text_problem_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(5928);





/** Never fails the job: whether the run failed is the main step's to say. */
async function main(distDir) {
    const root = _actions_core__WEBPACK_IMPORTED_MODULE_0__/* .getState */ .Gu(_runner_js__WEBPACK_IMPORTED_MODULE_3__/* .FOLDER_STATE */ .R5);
    if (!root)
        return 0;
    try {
        const [{ Run }, { recover }] = await Promise.all([Promise.all(/* import() */[__webpack_require__.e(825), __webpack_require__.e(457), __webpack_require__.e(405), __webpack_require__.e(778)]).then(__webpack_require__.bind(__webpack_require__, 6737)), Promise.all(/* import() */[__webpack_require__.e(825), __webpack_require__.e(6), __webpack_require__.e(405), __webpack_require__.e(84), __webpack_require__.e(703)]).then(__webpack_require__.bind(__webpack_require__, 7841))]);
        const folder = new _run_folder_js__WEBPACK_IMPORTED_MODULE_2__/* .RunFolder */ .E(root);
        const outcome = await recover(new Run((0,_runner_js__WEBPACK_IMPORTED_MODULE_3__/* .readHost */ .rk)(distDir), folder, fetch));
        if (outcome)
            await (0,_runner_js__WEBPACK_IMPORTED_MODULE_3__/* .tellRunner */ .sd)({ ...outcome, outputs: { ...outcome.outputs, transcript_path: folder.transcript } });
        folder.removeScratch();
    }
    catch (error) {
        _actions_core__WEBPACK_IMPORTED_MODULE_0__/* .warning */ .$e((0,_report_job_log_js__WEBPACK_IMPORTED_MODULE_1__/* .inert */ .t)(`Patchbay could not tidy up: ${(0,_text_problem_js__WEBPACK_IMPORTED_MODULE_4__/* .messageOf */ .bD)(error)}`));
    }
    return 0;
}


/***/ })

};
