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

function shortened(value: unknown): string {
  const text = JSON.stringify(value) ?? 'missing';
  return text.length > 80 ? `${text.slice(0, 80)}…` : text;
}

/** Checks options and fills in their defaults. A mistake is named, with the nearest valid key or value. */
export function parseOptions<Schema extends z.ZodType>(
  what: string,
  schema: Schema,
  given: unknown,
): z.output<Schema> {
  const { data, error } = schema.safeParse(given, { reportInput: true });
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
