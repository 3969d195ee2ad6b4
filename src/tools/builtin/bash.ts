import * as z from 'zod';
import { UserError } from '../../text/errors.js';
import { commandOutput, printsLog, renderCommandOutput } from '../command-output.js';
import { defineTool, Refusal } from '../tool.js';

const USUAL_SECONDS = 600;
const MAX_SECONDS = 3600;

export const bash = defineTool({
  name: 'bash',
  description:
    'Run allowed commands, starting each time in the working directory. Takes quotes, globs, cd, &&, ||, ;, |, 2>&1 and >/dev/null; no variables, substitution, other redirection or background jobs. Here-documents and sed -i are refused: pass code with -c or -e, and edit with edit_file. A pipe has the exit code of its test or build, or else of its last part.',
  effect: 'runs',
  input: z.strictObject({
    command: z.string(),
    timeout_seconds: z.number().min(0.1).optional().describe(`Default ${USUAL_SECONDS}`),
  }),
  output: commandOutput,
  subjects({ command }, { shell }) {
    try {
      return shell.commandsIn(command);
    } catch (error) {
      throw error instanceof UserError ? new Refusal(`${error.message} Nothing was run.`) : error;
    }
  },
  printsLog: ({ command }) => printsLog(command),
  run: ({ command, timeout_seconds = USUAL_SECONDS }, { shell, signal }) =>
    shell.runLine(command, { timeoutMs: Math.min(timeout_seconds, MAX_SECONDS) * 1000, signal }),
  render: renderCommandOutput,
});
