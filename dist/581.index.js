export const id = 581;
export const ids = [581];
export const modules = {

/***/ 5581:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

__webpack_require__.r(__webpack_exports__);
/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   main: () => (/* binding */ main)
/* harmony export */ });
/* harmony import */ var commander__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(8179);

async function main(distDir) {
    let exitCode = 0;
    const program = new commander__WEBPACK_IMPORTED_MODULE_0__/* .Command */ .uB('patchbay');
    program
        .command('demo')
        .description('Run the real action on a small buggy project, against a stand-in for GitHub.')
        .option('--live', 'use the real model, with the key in ANTHROPIC_API_KEY', false)
        .action(async ({ live }) => {
        const { runDemo } = await Promise.all(/* import() */[__webpack_require__.e(47), __webpack_require__.e(815), __webpack_require__.e(709)]).then(__webpack_require__.bind(__webpack_require__, 5709));
        exitCode = await runDemo({ distDir, live, env: process.env, write: (text) => void process.stdout.write(text) });
    });
    await program.parseAsync();
    return exitCode;
}


/***/ })

};
