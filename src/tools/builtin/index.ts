import type { Tool } from '../tool.js';
import { bash } from './bash.js';
import { deleteFile } from './delete-file.js';
import { editFile } from './edit-file.js';
import { explore } from './explore.js';
import { listFiles } from './list-files.js';
import { moveFile } from './move-file.js';
import { readFile } from './read-file.js';
import { replyToThread } from './reply-to-thread.js';
import { search } from './search.js';
import { todoWrite } from './todo-write.js';
import { writeFile } from './write-file.js';

export const BUILTIN_TOOLS: readonly Tool[] = [
  readFile,
  search,
  listFiles,
  editFile,
  writeFile,
  moveFile,
  deleteFile,
  bash,
  todoWrite,
  explore,
  replyToThread,
];
