import path from 'node:path';
import { expect, test } from '@jest/globals';
import { Repository } from '../../src/demo/github/repository.js';
import { isolatedEnvironment } from '../../src/demo/host.js';
import { Store } from '../../src/git/store.js';
import { filesForCommand } from '../../src/proposal/scratch-tests.js';
import { temporaryFolder } from '../support/scenario.js';

const goTest = (name: string): string => `package flags\n\nfunc ${name}(t *testing.T) {}\n`;

test.each([
  ['go test -run TestOrder .', ['order_test.go']],
  ['go test ./...', ['help_test.go', 'order_test.go']],
])('the proof `%s` takes %j, and no edit to the source', async (command, wanted) => {
  const root = temporaryFolder();
  const [folder, env] = [path.join(root, 'origin.git'), isolatedEnvironment(process.env, root)];
  const repository = new Repository(folder, env, 'main');
  const base = repository.commit('main', { 'flags.go': 'package flags\n' });
  const tip = repository.commit('main', {
    'flags.go': 'package flags // edited\n',
    'order_test.go': goTest('TestOrder'),
    'help_test.go': goTest('TestHelp'),
  });
  const store = new Store(path.join(root, 'store'), env, undefined, { url: folder, token: 'none' });
  await store.git.text(['fetch', '--quiet', 'origin', 'main']);

  const tree = await filesForCommand(store, base, await store.treeOf(tip), command);

  expect((await store.differences(base, tree)).map((difference) => difference.path)).toEqual(wanted);
});
