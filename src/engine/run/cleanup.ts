/** Registers something to close when the work is over. */
export type Defer = (close: () => unknown) => void;

/** Newest first. */
export async function closeAll(closers: readonly (() => unknown)[]): Promise<void> {
  for (const close of closers.toReversed()) await close();
}

/** Closes what `work` has deferred, however it ends. */
export async function withCleanup<Result>(work: (defer: Defer) => Promise<Result>): Promise<Result> {
  const closers: (() => unknown)[] = [];
  try {
    return await work((close) => closers.push(close));
  } finally {
    await closeAll(closers);
  }
}
