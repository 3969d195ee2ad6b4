// What the model could not be shown.

export function logsUnreadable(why: string): string {
  return `CI logs could not be read (${why}). The job needs the permissions actions: read, checks: read and, for CI outside Actions, statuses: read.`;
}

export function imageSkipped(why: string): string {
  return `An image was not shown to the model: ${why}.`;
}
