import { inspect } from 'node:util';
// Types only, so that a package without options does not load zod.
import type { z } from 'zod';
import { InputError, unknownName } from './errors';

function keysAt(schema: z.ZodType, path: PropertyKey[]): string[] {
  const { innerType, element, shape } = schema.def as {
    innerType?: z.ZodType;
    element?: z.ZodType;
    shape?: Record<PropertyKey, z.ZodType>;
  };
  if (innerType) return keysAt(innerType, path);
  if (element) return keysAt(element, path.slice(1));
  return path.length > 0 && shape ? keysAt(shape[path[0]], path.slice(1)) : Object.keys(shape ?? {});
}

/** JSON where that is faithful. It would show NaN as null, and fails on a BigInt or a cycle. */
function formatValue(value: unknown): string {
  if (value === undefined) return 'missing';
  if (typeof value !== 'string' && typeof value !== 'object') return inspect(value);
  try {
    return JSON.stringify(value);
  } catch {
    return inspect(value, { depth: 0, breakLength: Infinity });
  }
}

function shortened(value: unknown): string {
  const text = formatValue(value);
  return text.length > 80 ? `${text.slice(0, 80)}…` : text;
}

/** An option that is `undefined` counts as not given. */
function withoutUndefined(given: unknown): unknown {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  if (!Object.values(given).includes(undefined)) return given;
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
}

/** Checks options and fills in their defaults. A mistake is named, with the nearest valid key or value. */
export function parseOptions<Schema extends z.ZodType>(
  what: string,
  schema: Schema,
  given: unknown,
): z.output<Schema> {
  const { data, error } = schema.safeParse(withoutUndefined(given), { reportInput: true });
  if (!error) return data;
  const [issue] = error.issues;
  const place = [what, ...issue.path.map(String)].filter(Boolean).join('.');
  if (issue.code === 'invalid_value') throw unknownName(place, String(issue.input), issue.values.map(String));
  if (issue.code !== 'unrecognized_keys')
    throw new InputError(`${place || 'Options'} is ${shortened(issue.input)}. ${issue.message}.`);
  const keys = keysAt(schema, issue.path);
  if (keys.length === 0) throw new InputError(`${place} has no options, but was given "${issue.keys[0]}".`);
  throw unknownName(`${place} option`.trim(), issue.keys[0], keys);
}
