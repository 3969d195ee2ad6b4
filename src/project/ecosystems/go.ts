import type { Install } from '../project.js';
import { patternsFor, type Ecosystem } from './ecosystem.js';
import { isOutsideProduct, type Folder } from './folder.js';

const MAX_MODULES = 12;
// go.mod can name another toolchain, which Go would fetch and run.
// With `direct`, Go would ask the host that a module's name begins with.
export const GO_FROM_PROXY =
  'GOTOOLCHAIN=local GONOPROXY=none GOPROXY="$(GOTOOLCHAIN=local go env GOPROXY | sed s/direct/off/)"';

async function download(folder: Folder): Promise<Install[]> {
  if (!/^(require|toolchain)\b/m.test(await folder.read('go.mod')) || folder.has('vendor/modules.txt')) return [];
  return [folder.install('go mod download', 'go.mod', [], `${GO_FROM_PROXY} go mod download`)];
}

export const go: Ecosystem = {
  async detect(folder) {
    if (!folder.has('go.mod', 'go.work')) return undefined;
    const work = await folder.read('go.work');
    const used = work
      .replace(/\/\/.*/g, '')
      .split(/[\s"()]+/)
      .map((word) => folder.fromRoot(word));
    // `./...` stops at the edge of a module, and Go refuses one that go.work leaves out.
    const nested = folder
      .matching(/\/go\.mod$/)
      .filter((file) => !isOutsideProduct(file))
      .map((file) => folder.child(`${file}/..`))
      .filter((module) => (!work || used.includes(module.directory)) && module.matching(/_test\.go$/).length > 0);
    const modules = [...(folder.has('go.mod') ? [folder] : []), ...nested].slice(0, MAX_MODULES);
    return {
      toolchain: 'go',
      setup: (await Promise.all(modules.map(download))).flat(),
      checks: modules.map((module) => module.check('test', 'go test ./...', 'go.mod')),
      commands: patternsFor('go', ['test', 'vet', 'build', 'fmt']),
    };
  },
};
