// The registries that settings name. They may be on a private network, where the trial reaches nothing else.
import path from 'node:path';
import { xmlElements } from '../text/manifests.js';
import type { RepositoryFiles } from './project.js';

const SETTINGS =
  /^(\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml|bunfig\.toml|pip\.(conf|ini)|uv\.toml|pyproject\.toml|Pipfile|tox\.ini|.*requirements.*\.(txt|in)|Gemfile|composer\.json|nuget\.config|pom\.xml|.*settings\.xml|.*\.gradle(\.kts)?|.*-wrapper\.properties)$/i;
/** Under such a name an application may keep the address of any server. */
const IN_OWN_FOLDER = /(^|\/)\.(cargo|bundle)\/config(\.toml)?$/;
const NAMES_REGISTRY =
  /registr|index|source|mirror|repo|find.links|proxy|maven|distributionUrl|\burl\b|^\s*(-[if] |"?(\w+\+)?https?:)/i;
const ADDRESS = /https?:\/\/[^\s"'<>,;|)\]]+/g;
const MAX_FILES = 200;

/** Each as `host:port`. */
export function registriesIn(text: string): string[] {
  const lines = /^\s*</.test(text)
    ? xmlElements(text, 'mirror|repository|pluginRepository|packageSources')
    : text.split('\n').filter((line) => !/^\s*[#;]/.test(line) && NAMES_REGISTRY.test(line));
  const urls = lines.flatMap((line) => line.match(ADDRESS) ?? []).filter((address) => URL.canParse(address));
  return urls
    .map((address) => new URL(address))
    .map(({ hostname, port, protocol }) => `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`);
}

export async function registriesOf(files: RepositoryFiles): Promise<string[]> {
  const names = files.paths.filter(
    (file) => (SETTINGS.test(path.posix.basename(file)) || IN_OWN_FOLDER.test(file)) && !/fixture|testdata/i.test(file),
  );
  const texts = await Promise.all(names.slice(0, MAX_FILES).map((file) => files.read(file)));
  return texts.flatMap((text) => registriesIn(text ?? ''));
}
