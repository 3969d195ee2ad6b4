import type { ManifestCheck, Install, Toolchain } from '../project.js';
import type { Folder } from './folder.js';

export interface Found {
  toolchain: Toolchain;
  setup: Install[];
  checks: ManifestCheck[];
  commands: string[];
  /** Fetches what an install asks for each time, and so would miss without the network. */
  prefetch?: string;
}

export interface Ecosystem {
  /** Nothing if the folder holds no project of this kind. */
  detect(folder: Folder): Promise<Found | undefined> | Found | undefined;
  /** For each of its package managers that the machine lacks, by the program's name, what installs it. */
  managers?(folder: Folder): Promise<[string, Install[]][]>;
  /** Its tests take options or a build folder that a Makefile beside it knows better. */
  yieldsToMake?: boolean;
}

export const patternsFor = (program: string, verbs: string[]): string[] => verbs.map((verb) => `${program} ${verb} *`);
