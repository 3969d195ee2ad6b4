import * as z from 'zod';
import { oneLine } from '../../text/clip.js';
import { UserError } from '../../text/errors.js';
import { defineTool, type Tool } from '../tool.js';

export const DEPENDENCIES = 'dependencies';

const NAME = String.raw`@?[a-z\d][\w.~/-]*(?:\[[\w,-]+\])?`;
const PACKAGE = new RegExp(String.raw`^(${NAME})(?:@(?:latest|([~^]?v?\d[\w.+!-]*)))?$`, 'i');
/** To a package manager, these make a name or a version a file. */
const FILE = /\.(tgz|tar|gz|bz2|xz|whl|zip|git)(@|\[|$)|\.\.|\/\//i;

/** Nothing unless it is `name` or `name@version`. Each manager has a narrower rule for its names. */
export function parsePackage(text: string): { name: string; version?: string } | undefined {
  const [, name, version] = (text.length <= 300 && !FILE.test(text) && PACKAGE.exec(text)) || [];
  return name ? { name, version } : undefined;
}

const input = z.strictObject({
  action: z.enum(['outdated', 'add', 'update', 'remove']),
  packages: z.array(z.string()).max(50).optional().describe('name or name@version'),
  directory: z.string().min(1).optional().describe("In a monorepo, the manifest's folder"),
  dev: z.boolean().optional(),
});

export interface PackageRequest extends Omit<z.infer<typeof input>, 'packages'> {
  packages: NonNullable<ReturnType<typeof parsePackage>>[];
}

export function dependenciesTool(perform: (request: PackageRequest) => Promise<string>): Tool {
  return defineTool({
    name: DEPENDENCIES,
    description:
      'Change packages: edits the manifest and lock file, and installs. update takes a package to its newest version unless given one; with no packages, all within their ranges.',
    effect: 'runs',
    givesWay: true,
    input,
    output: z.string(),
    subjects: ({ packages = [] }) =>
      (packages.length > 0 ? packages : ['']).map((text) => ({ text: parsePackage(text)?.name ?? text })),
    run({ packages: texts = [], directory, ...rest }, { files }) {
      const packages = texts.map((text) => {
        const parsed = parsePackage(text);
        if (parsed) return parsed;
        throw new UserError(
          `${oneLine(text, 100)} is not \`name\` or \`name@version\`. No address, path, range or option is taken.`,
        );
      });
      if (packages.length === 0 && /add|remove/.test(rest.action))
        throw new UserError(`Name the packages to ${rest.action}.`);
      return perform({ ...rest, packages, directory: directory && files.existing(directory) });
    },
    render: (text) => text,
  });
}
