import type { Toolbox } from '../agent/loop.js';
import { UserError } from '../text/errors.js';
import { Dispatcher, type DispatchOptions } from './dispatch.js';
import { withRepeatGuard } from './repeats.js';
import type { Effect, Tool } from './tool.js';

export interface Registration {
  tool: Tool;
  /** Where it came from, for messages. */
  source: string;
  /** Set for the directory tier: the tool exists at or below this folder, and overrides its namesakes there. */
  directory?: string;
}

const depthOf = ({ directory }: Registration): number =>
  directory === undefined ? -1 : directory === '.' ? 0 : directory.split('/').length;

export function coversDirectory(scope: string | undefined, directory: string): boolean {
  return scope === undefined || scope === '.' || `${directory}/`.startsWith(`${scope}/`);
}

/** Every tool that a repository has, in two tiers: the application's, and those of directories. */
export class Registry {
  readonly #registrations: Registration[] = [];

  add(registration: Registration): void {
    const { tool, source, directory } = registration;
    const twin = this.#registrations.find((other) => other.tool.name === tool.name && other.directory === directory);
    if (twin) {
      throw new UserError(
        `The tool "${tool.name}" is defined twice: by ${twin.source} and by ${source}. Rename it, or give it a directory so that it overrides the other there.`,
      );
    }
    this.#registrations.push(registration);
  }

  /** Of every directory. */
  get tools(): Tool[] {
    return this.#registrations.map(({ tool }) => tool);
  }

  /** Of each name, the deepest that covers the directory. */
  inForce(directory: string): Registration[] {
    const covering = this.#registrations.filter((registration) => coversDirectory(registration.directory, directory));
    return [
      ...new Map(
        covering.toSorted((a, b) => depthOf(a) - depthOf(b)).map((entry) => [entry.tool.name, entry]),
      ).values(),
    ];
  }

  /**
   * Made once for a conversation: its definitions never change, so they stay in the prompt cache.
   * `own` are the tools of one kind of job, which win over their namesakes unless they give way.
   */
  materialise(
    directory: string,
    effects: readonly Effect[],
    options: DispatchOptions,
    own: readonly Tool[] = [],
  ): Toolbox {
    const tools = this.inForce(directory).flatMap(({ tool }) => (effects.includes(tool.effect) ? tool : []));
    const isKept = ({ name, givesWay }: Tool): boolean => !givesWay || !tools.some((tool) => tool.name === name);
    return withRepeatGuard(new Dispatcher([...tools, ...own.filter(isKept)], options));
  }
}
