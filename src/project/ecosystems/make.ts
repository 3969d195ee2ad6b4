import type { Ecosystem } from './ecosystem.js';

export const make: Ecosystem = {
  async detect(folder) {
    const file = folder.find('GNUmakefile', 'Makefile', 'makefile');
    if (!file) return undefined;
    const rules = (await folder.read(file)).matchAll(/^(\w[\w .-]*)::?(?![:=])/gm);
    const targets = [...rules].flatMap(([, names = '']) => names.split(' '));
    const known = ['test', 'check', 'lint', 'build', 'all'].filter((target) => targets.includes(target));
    const test = known.find((target) => target === 'test' || target === 'check');
    return {
      toolchain: 'c',
      setup: [],
      checks: test ? [folder.check('test', `make ${test}`, file)] : [],
      commands: ['make', ...known.map((name) => `make ${name}`)],
    };
  },
};
