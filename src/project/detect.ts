import { fromManifests } from './ecosystems/index.js';
import type { DetectOptions, Project, RepositoryFiles } from './project.js';

/** Works out how a project is installed and checked, without running any of its files. */
export function detectProject(files: RepositoryFiles, options: DetectOptions): Promise<Project> {
  return fromManifests(files, options);
}
