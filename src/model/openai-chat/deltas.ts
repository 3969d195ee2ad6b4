// Puts streamed fragments together. The SDK's own helper drops reasoning, and throws on a call without an index.
type Fields = Record<string, unknown>;

/** These are sent whole, perhaps in every fragment. Any other string is sent in pieces. */
const WHOLE = new Set(['role', 'id', 'type', 'name', 'format', 'signature', 'thought_signature', 'channel']);

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Gemini sends calls with no index, or all with the same one, so a new id begins a new entry too. */
function continues(entry: unknown, piece: Fields): entry is Fields {
  if (!isFields(entry)) return false;
  const differs = (key: string): boolean => Boolean(piece[key] && entry[key]) && piece[key] !== entry[key];
  if (differs('id') || differs('type')) return false;
  if (typeof piece.index === 'number') return piece.index === entry.index;
  // With no index, only the rest of a call's arguments can be told from a new entry.
  return isFields(piece.function) && (piece.id ? piece.id === entry.id : !piece.function.name);
}

function mergeList(list: unknown[], pieces: unknown[]): unknown[] {
  const merged = [...list];
  for (const piece of pieces) {
    const at = isFields(piece) ? merged.findLastIndex((entry) => continues(entry, piece)) : -1;
    if (at < 0) merged.push(piece);
    else merged[at] = mergeDelta(merged[at] as Fields, piece as Fields);
  }
  return merged;
}

function mergeValue(key: string, old: unknown, piece: unknown): unknown {
  if (Array.isArray(piece)) return mergeList(Array.isArray(old) ? old : [], piece);
  if (isFields(old) && isFields(piece)) return mergeDelta(old, piece);
  if (typeof old === 'string' && typeof piece === 'string') return WHOLE.has(key) ? piece || old : old + piece;
  return piece ?? old ?? null;
}

/** Keeps every field, known or not. */
export function mergeDelta(message: Fields, delta: object): Fields {
  const merged = Object.entries(delta).map(([key, piece]) => [key, mergeValue(key, message[key], piece)] as const);
  return { ...message, ...Object.fromEntries(merged) };
}
