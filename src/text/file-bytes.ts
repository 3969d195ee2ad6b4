import fs from 'node:fs';

/** Lends a file's bytes to `use`, and frees them at once. The garbage collector lets several large buffers pile up. */
export function withBytesOf<Result>(file: string | Buffer, use: (bytes: Buffer) => Result): Result {
  const descriptor = fs.openSync(file, 'r');
  try {
    const { size } = fs.fstatSync(descriptor);
    const memory = new ArrayBuffer(size, { maxByteLength: size });
    const bytes = Buffer.from(memory, 0, size);
    let filled = 0;
    for (let read = -1; read !== 0 && filled < size; filled += read)
      read = fs.readSync(descriptor, bytes, filled, size - filled, filled);
    const result = use(bytes.subarray(0, filled));
    memory.resize(0);
    return result;
  } finally {
    fs.closeSync(descriptor);
  }
}
