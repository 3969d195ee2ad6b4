// What the model could not be shown, and what a reviewer should know of too.

/** `permission` is given where the lack of it can be the cause. */
export function ciUnreadable(what: string, why: string, permission?: string): string {
  return `${what} could not be read (${why}).${permission ? ` The job needs the permission ${permission}: read.` : ''}`;
}

export function otherPullIsOpen({ number, title }: { number: number; title: string }): string {
  return `Pull request #${number} is already open for this issue${title ? `: ${title}` : '.'}`;
}

export function imageSkipped(why: string): string {
  return `An image was not shown to the model: ${why}.`;
}
