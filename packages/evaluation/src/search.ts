import { InputError, Random } from '@newsloom/core';
import { z } from 'zod';

const MAX_TRIALS = 1000;

const choices = z.array(z.unknown()).min(1);
const interval = z
  .strictObject({
    min: z.number(),
    max: z.number(),
    log: z.boolean().default(false),
    integer: z.boolean().default(false),
  })
  .refine(
    ({ min, max, log }) => min <= max && (!log || min > 0),
    'min must be at most max, and above 0 with log',
  );

/** Keys are paths of settings, such as `training.learningRate`. */
export const searchSchema = z
  .strictObject({
    grid: z.record(z.string(), choices).default({}),
    random: z.record(z.string(), z.union([choices, interval])).default({}),
    /** Draws of `random`, for each point of the grid. */
    trials: z.int().min(1).max(MAX_TRIALS).default(10),
    seed: z.int().min(0).default(1),
  })
  .refine(({ grid, random }) => Object.keys({ ...grid, ...random }).length > 0, 'Expected a grid or random');

export type Search = z.output<typeof searchSchema>;
/** A value for each searched setting, by its path. */
export type SearchPoint = Record<string, unknown>;

function draw(space: Search['random'][string], random: Random): unknown {
  if (Array.isArray(space)) return random.pick(space);
  const { min, log, integer } = space;
  const max = space.max + Number(integer);
  const value = log ? min * (max / min) ** random.next() : min + (max - min) * random.next();
  return integer ? Math.floor(value) : Math.min(max, Math.max(min, Number(value.toPrecision(3))));
}

/** The distinct points to try. */
export function trialsOf({ grid, random: spaces, trials, seed }: Search): SearchPoint[] {
  const draws = Object.keys(spaces).length > 0 ? trials : 1;
  const count = Object.values(grid).reduce((product, { length }) => product * length, draws);
  if (count > MAX_TRIALS)
    throw new InputError(`The search has ${count} trials, and the limit is ${MAX_TRIALS}.`);
  const random = new Random(seed);
  const drawn = Array.from({ length: draws }, () =>
    Object.fromEntries(Object.entries(spaces).map(([path, space]) => [path, draw(space, random)])),
  );
  const points = Object.entries(grid).reduce<SearchPoint[]>(
    (partial, [path, values]) =>
      partial.flatMap((point) => values.map((value) => ({ ...point, [path]: value }))),
    drawn,
  );
  return [...new Map(points.map((point) => [JSON.stringify(point), point])).values()];
}

function withValue(settings: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  // A part may be given by its name alone.
  const section = (typeof settings === 'string' ? { name: settings } : settings) as SearchPoint | undefined;
  return { ...section, [key]: withValue(section?.[key], rest, value) };
}

export function withValues(settings: SearchPoint, values: SearchPoint): SearchPoint {
  return Object.entries(values).reduce(
    (changed, [path, value]) => withValue(changed, path.split('.'), value) as SearchPoint,
    settings,
  );
}
