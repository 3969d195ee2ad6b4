import type { z } from 'zod';
import { type HttpRequest, json, type Reply } from '../http.js';
import type { Grant } from './forge.js';

export interface Call extends HttpRequest {
  grant: Grant;
  /** A part of the path that the route's key names, decoded. */
  param: (name: string) => string;
  /** The JSON body; GitHub's 422 if it does not fit. */
  input: <T>(schema: z.ZodType<T>) => T;
}

/**
 * Keys are like `GET ~/issues/{number}`. `~` is the repository's REST address, `{name}` one segment
 * and `{+name}` any number of them.
 */
export type Routes = Record<string, (call: Call) => Reply | Promise<Reply>>;

/** Thrown by a route to answer with one of GitHub's errors. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly details: string[] = [],
  ) {
    super(message);
  }

  get reply(): Reply {
    const errors = this.details.map((message) => ({ code: 'custom', message }));
    return json(this.status, { message: this.message, ...(errors.length > 0 && { errors }) });
  }
}

export function invalid(...details: string[]): ApiError {
  return new ApiError(422, 'Validation Failed', details);
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new ApiError(404, 'Not Found');
  return value;
}

/** The reply of the route that matches `path`, if one does. */
export async function route(
  routes: Routes,
  path: string,
  request: HttpRequest,
  grant: Grant,
): Promise<Reply | undefined> {
  for (const [key, handle] of Object.entries(routes)) {
    const pattern = key.replace(/\{(\+?)(\w+)\}/g, (_, many, name) => `(?<${name}>${many ? '.+' : '[^/]+'})`);
    const match = new RegExp(`^${pattern}$`).exec(`${request.method} ${path}`);
    if (!match) continue;
    return handle({
      ...request,
      grant,
      param: (name) => decodeURIComponent(match.groups?.[name] ?? ''),
      input(schema) {
        const parsed = schema.safeParse(JSON.parse(request.body.toString() || '{}'));
        if (!parsed.success) throw invalid(...parsed.error.issues.map((issue) => issue.message));
        return parsed.data;
      },
    });
  }
  return undefined;
}

/** One page of a list, with its `Link` header. `wrap` is for the lists that GitHub puts inside an object. */
export function paginate<T>({ url }: HttpRequest, items: T[], wrap = (page: T[]): unknown => page): Reply {
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
  const current = Number(url.searchParams.get('page') ?? 1);
  const last = Math.ceil(items.length / size);
  const relations = {
    ...(current > 1 && { prev: current - 1, first: 1 }),
    ...(current < last && { next: current + 1, last }),
  };
  const links = Object.entries(relations).map(([relation, page]) => {
    const target = new URL(url);
    target.searchParams.set('page', String(page));
    return `<${target.href}>; rel="${relation}"`;
  });
  const page = wrap(items.slice((current - 1) * size, current * size));
  return json(200, page, links.length > 0 ? { link: links.join(', ') } : {});
}
