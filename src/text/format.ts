/** `toLocaleString` would spend 25 ms of the start on loading locale data. */
export function grouped(amount: number): string {
  return String(amount).replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(amount)} ${amount === 1 ? noun : plural}`;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 10) return `${(milliseconds / 1000).toFixed(1)} s`;
  return seconds < 90 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function shortSha(sha: string): string {
  return sha.slice(0, 7);
}

/** The lines of a list that a person typed, without blanks or padding. */
export function listedLines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

type Optional = string | false | undefined;

export function paragraphs(...parts: Optional[]): string {
  return parts.filter(Boolean).join('\n\n');
}
