import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';

interface OutputPipe {
  reader: net.Socket;
  /** For the child. The caller closes it once the child has it. */
  writeEnd: number;
}

/**
 * Node gives a child sockets for its output, and Linux cannot open a socket as /dev/stdout or /dev/stderr,
 * which many test scripts do. A named pipe can be opened so, and also keeps both streams in order.
 */
export class OutputPipes {
  readonly #idle: string[] = [];

  constructor(private readonly directory: string) {}

  async open(): Promise<OutputPipe> {
    const file = this.#idle.pop() ?? (await this.#make());
    const fd = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    const writeEnd = fs.openSync(file, fs.constants.O_WRONLY);
    const reader = new net.Socket({ fd, readable: true, writable: false });
    // Only a pipe that every writer has closed may serve again.
    reader.once('end', () => this.#idle.push(file));
    return { reader, writeEnd };
  }

  async #make(): Promise<string> {
    const file = path.join(this.directory, `output-${randomUUID()}`);
    await promisify(execFile)('mkfifo', ['-m', '600', file]);
    return file;
  }
}
