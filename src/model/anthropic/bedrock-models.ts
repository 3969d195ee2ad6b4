// What Bedrock calls a model, and which version of the API it takes.
/** The fields of a request that a provider derives from the model's id. */
export interface ModelFields {
  model: string;
  anthropic_version?: string;
}

/** Up to Opus 4.6, Bedrock's ids end in a version, and most hold a date that Anthropic's aliases leave out. */
const SUFFIXES = new Map([
  ['claude-opus-4-6', '-v1'],
  ['claude-opus-4-5', '-20251101-v1:0'],
  ['claude-sonnet-4-5', '-20250929-v1:0'],
  ['claude-haiku-4-5', '-20251001-v1:0'],
]);

/** Claude 4.6 and earlier, anywhere in an id or ARN. They answer 400 to the API version that the SDK sends. */
const OLDER_MODEL = /claude-(3-|[a-z]+-4(?!\d|-[7-9](?!\d)))/;

/** A name of Anthropic's becomes a global inference profile. Any other id is one of Bedrock's own. */
export function bedrockFields(id: string): ModelFields {
  const suffix = SUFFIXES.get(id) ?? (/-\d{8}$/.test(id) ? '-v1:0' : '');
  return {
    model: id.startsWith('claude-') ? `global.anthropic.${id}${suffix}` : id,
    ...(OLDER_MODEL.test(id) && { anthropic_version: 'bedrock-2023-05-31' }),
  };
}
