// The verdict parses nothing, but its types come from schemas. Jest would load all of zod again for every mutant.
const schema = new Proxy(() => schema, { get: () => schema });

export {
  schema as array,
  schema as boolean,
  schema as enum,
  schema as int,
  schema as number,
  schema as object,
  schema as string,
};
