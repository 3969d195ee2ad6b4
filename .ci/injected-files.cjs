// A file in a folder of src named `injected` runs in another process, and TypeScript imports it as text.
// This is the rule for both bundlers, Jest and tsx.
const INJECTED = /[\\/]injected[\\/][^\\/]+\.(cjs|exs|php|py|rb|sh)$/;

const asModule = (text) => `export default ${JSON.stringify(text)};\n`;

/** Makes this file a transformer for Jest, which takes these files for CommonJS. */
const createTransformer = () => ({ process: (text) => ({ code: `module.exports = ${JSON.stringify(text)};` }) });

module.exports = { INJECTED, asModule, createTransformer };
