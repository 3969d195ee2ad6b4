// All that an end-to-end test needs:
//
//   const s = await scenario({ files: settingsFile({ labels: ['bot'] }) });
//   const run = await s.run([readFile(SOURCE_PATH), FIX, FINISH], { event: s.events.label() });
//   expect(run.outputs.result).toBe('opened');
//   expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
//
// Runs use a fresh quick bundle, or the one that PATCHBAY_DIST names, on this Node.js or PATCHBAY_NODE.
export { ACTIONS_BOT } from '../../src/demo/github/forge.js';
export { READ_TOKEN, WRITE_TOKEN } from '../../src/demo/github/server.js';
export { answer, use } from '../../src/demo/model/script.js';
export { MODEL_KEY } from '../../src/demo/model/server.js';
export { lastMessage, requestText } from './conversation.js';
export { withAction } from './events.js';
export { RUNTIME_TOKEN } from './invariants.js';
export * from './project.js';
export * from './scenario.js';
export * from './traffic.js';
export * from './turns.js';
export * from './workspace.js';
