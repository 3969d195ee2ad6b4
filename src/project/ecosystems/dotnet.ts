import { quote } from '../../shell/grammar.js';
import { patternsFor, type Ecosystem } from './ecosystem.js';

export const dotnet: Ecosystem = {
  yieldsToMake: true,
  detect(folder) {
    const [file] = [...folder.matching(/^[^/]+\.slnx?$/), ...folder.matching(/^[^/]+\.(cs|fs|vb)proj$/)];
    const projects = folder.matching(/\.(cs|fs|vb)proj$/);
    if (!file || projects.length === 0) return undefined;
    const role = projects.some((name) => /test|spec/i.test(name)) ? 'test' : 'build';
    return {
      toolchain: 'dotnet',
      setup: [folder.install(`dotnet restore ${quote(file)}`, file)],
      checks: [folder.check(role, `dotnet ${role} ${quote(file)} --no-restore`, file)],
      commands: patternsFor('dotnet', ['test', 'build', 'format']),
    };
  },
};
