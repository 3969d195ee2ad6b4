// The service containers that `init` copies from CI: no secret, no volume, and of Docker's options only the health check.
import { entriesOf, valueAt } from '../../text/manifests.js';
import { isPlain } from './setup-actions.js';

export interface Service {
  image: string;
  env?: Record<string, string>;
  ports?: string[];
  options?: string;
}

interface CopiedService {
  service?: Service;
  /** On localhost. */
  ports: number[];
  /** What a person has to finish. Each completes "The service NAME …". */
  remarks: string[];
}

const OPTION = /--?[\w-]+(?:(?:=|\s+)(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\s-]\S*))?/g;
const PORT = /^(?:[\d.]+:(?=\d+:))?(?:(\d+):)?(\d+)(?:\/tcp)?$/;

const textOf = (value: unknown): string => (/^(string|number|boolean)$/.test(typeof value) ? String(value) : '');

export function copyService(written: unknown): CopiedService {
  const image = textOf(written) || textOf(valueAt(written, 'image'));
  if (!image) return { ports: [], remarks: [] };
  if (!isPlain(image) || valueAt(written, 'credentials'))
    return { ports: [], remarks: ['was not copied, since its image needs a secret or a value that only CI has.'] };

  const variables = entriesOf(valueAt(written, 'env')).map(([name, value]) => [name, textOf(value)] as const);
  const plain = variables.filter((variable) => variable.every(isPlain));
  const dropped = variables.filter((variable) => !plain.includes(variable)).map(([name]) => name);
  // A port that CI lets Docker choose is fixed here, since the settings must name it.
  const ports = entriesOf(valueAt(written, 'ports')).flatMap(([, port]) => {
    const [, outer, inner] = PORT.exec(textOf(port)) ?? [];
    const pair = { outer: Number(outer ?? inner), inner: Number(inner) };
    return Object.values(pair).every((number) => number > 0 && number < 65536) ? [pair] : [];
  });
  const options = textOf(valueAt(written, 'options')).match(OPTION) ?? [];
  const health = options.filter((option) => option.startsWith('--health-') && isPlain(option));
  const others = [
    ...(health.length < options.length ? ['some options'] : []),
    ...['volumes', 'command', 'entrypoint'].filter((key) => valueAt(written, key)),
  ];
  return {
    service: {
      image,
      ...(plain.length > 0 && { env: Object.fromEntries(plain) }),
      ...(ports.length > 0 && { ports: ports.map(({ outer, inner }) => `${outer}:${inner}`) }),
      ...(health.length > 0 && { options: health.join(' ') }),
    },
    ports: ports.map(({ outer }) => outer),
    remarks: [
      dropped.length > 0 &&
        `lacks ${dropped.join(', ')}, which CI takes from a secret or an expression. Give a throwaway value.`,
      others.length > 0 && `was copied without ${others.join(', ')}. Add what the tests need.`,
      ports.length === 0 && 'publishes no port. Add one to it, and to `services` in the settings.',
    ].flatMap((remark) => remark || []),
  };
}
