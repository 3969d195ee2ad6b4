/** Registers something to close when the work is over. */
export type Defer = (close: () => unknown) => void;

/** Closes what `work` has deferred, newest first, however it ends. */
export async function withCleanup<Result>(work: (defer: Defer) => Promise<Result>): Promise<Result> {
  const closers: (() => unknown)[] = [];
  try {
    return await work((close) => closers.push(close));
  } finally {
    for (const close of closers.toReversed()) await close();
  }
}
