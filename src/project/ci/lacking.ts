// What CI sets up for its jobs, and this machine lacks.
import { actionName } from './actions.js';
import { type ActionStep } from './setup-actions.js';
import type { Copied } from './workflow-file.js';

export interface Machine {
  hasProgram(name: string): boolean;
  hasPackage(name: string): boolean;
  /** The setting `services`. */
  ports: readonly number[];
}

/** Where it is not what is left of the action's name. */
const PROGRAMS: [RegExp, string][] = [
  [/rust|actions-rs/, 'cargo'],
  [/python/, 'python3'],
  [/maven/, 'mvn'],
  [/graalvm/, 'java'],
  [/beam/, 'erl'],
  [/haskell/, 'ghc'],
  [/pnpm/, 'pnpm'],
];

function programsOf({ uses, with: inputs }: ActionStep): string[] {
  const name = actionName(uses);
  if (name === 'taiki-e/install-action')
    return String(inputs?.tool ?? uses.replace(/.*@/, ''))
      .split(/[\s,]+/)
      .map((tool) => tool.replace(/@.*/, '').replace(/^nextest$/, 'cargo-nextest'));
  return [PROGRAMS.find(([pattern]) => pattern.test(name))?.[1] ?? name.replace(/.*[/-]/, '')];
}

export function lackingOn(machine: Machine, { steps, packages, services, ports, remarks }: Copied): Copied {
  const isReached = (mapping: string): boolean => machine.ports.includes(Number.parseInt(mapping));
  return {
    steps: steps.filter((step) => !programsOf(step).every((program) => machine.hasProgram(program))),
    packages: packages.filter((name) => !machine.hasPackage(name)),
    services: Object.fromEntries(Object.entries(services).filter(([, service]) => !service.ports?.some(isReached))),
    ports: ports.filter((port) => !machine.ports.includes(port)),
    remarks,
  };
}
