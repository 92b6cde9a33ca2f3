// What a trained model can be asked. The library and the service check alike.
import { bodyOf, isWebAddress, parseTime } from '@newsloom/datasets';
import { z } from 'zod';
import { DEFAULT_EXPLORATION } from './pipeline/pipeline';

const MAX = {
  top: 1000,
  id: 256,
  title: 2000,
  abstract: 20_000,
  body: 1_000_000,
  entities: 100,
  categories: 100,
  fields: 100,
  url: 2000,
  listed: 1000,
};

// Checks, not patterns: those go into OpenAPI, and other languages read them differently.
const unicode = z
  .string()
  .refine(
    (text) => text.isWellFormed() && !text.includes('\0'),
    'Expected text without NUL or half a surrogate pair',
  );
/** Files lose the spaces around an id, so it may have none. */
export const idSchema = unicode
  .min(1)
  .max(MAX.id)
  .refine((id) => id === id.trim(), 'Expected no space at either end');

/** A Date, ISO 8601, or epoch seconds or milliseconds. */
export const timeSchema = z.union([z.string().max(64), z.number(), z.date()]).transform((value, context) => {
  try {
    return value instanceof Date ? value : new Date(parseTime(String(value)));
  } catch {
    context.addIssue({ code: 'custom', message: 'Expected a time like 2026-03-14T08:05:00Z', input: value });
    return z.NEVER;
  }
});

const reader = {
  /** Their clicks so far are the history, unless one is given. */
  reader: idSchema.optional(),
  /** Article ids, oldest first. */
  history: z.array(z.string()).optional(),
  /** Default: just after the latest event or article. */
  at: timeSchema.optional(),
};

const categories = z.array(unicode.max(MAX.id)).min(1).max(MAX.categories);
const listed = z.array(z.string().max(MAX.id)).max(MAX.listed);
const scalar = z.union([unicode.max(MAX.url), z.number(), z.boolean()]);
const byField = <Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> =>
  z
    .record(unicode.min(1).max(MAX.id), value)
    .refine((record) => Object.keys(record).length <= MAX.fields, `Expected at most ${MAX.fields} fields`);
const conditions = byField(z.union([scalar.nullable(), z.array(scalar.nullable()).max(MAX.fields)]));
const address = unicode
  .trim()
  .min(1)
  .max(MAX.url)
  .refine(isWebAddress, 'Expected an http or https address, or a path');

const filters = {
  top: z.int().min(1).max(MAX.top).default(10),
  maxAgeHours: z.number().positive().optional(),
  /** Categories or subcategories, of which an article needs one. */
  categories: categories.optional(),
  /** By field, the value or values of which an article needs one. */
  where: conditions.optional(),
  whereNot: conditions.optional(),
  /** Ids that are not to be served. Unknown ones are ignored. */
  exclude: listed.optional(),
  /** The ids on the pages before this one. */
  after: listed.optional(),
  /** Gives a list from the catalogue one article for each story. */
  distinct: z.boolean().default(true),
};

export const recommendSchema = z.strictObject({
  ...reader,
  ...filters,
  /** Default: the whole catalogue. */
  candidates: z.array(z.string()).optional(),
  /** From 0, the scores alone, to 1, the least alike. */
  diversity: z.number().min(0).max(1).default(0),
  /** Keeps a list from the catalogue to fresh articles, unless `maxAgeHours` is given. */
  fresh: z.boolean().default(true),
  /** The share of lists from the catalogue whose last place goes to a new article. */
  explore: z.number().min(0).max(1).default(DEFAULT_EXPLORATION),
  explain: z.boolean().default(false),
});
export const rankSchema = z.strictObject({ ...reader, candidates: z.array(z.string()) });
export const similarSchema = z.strictObject({ article: z.string(), at: reader.at, ...filters });
export const trendingSchema = z.strictObject({ at: reader.at, ...filters });
export const searchSchema = z.strictObject({
  text: unicode.max(MAX.id).default(''),
  at: reader.at,
  ...filters,
});
export const explainSchema = z.strictObject({ ...reader, article: z.string() });

export const articleSchema = z.strictObject({
  id: idSchema,
  title: unicode.trim().min(1).max(MAX.title),
  abstract: unicode.max(MAX.abstract).optional(),
  /** Text or HTML, of which the beginning is kept. */
  body: unicode.max(MAX.body).transform(bodyOf).optional(),
  category: unicode.trim().max(MAX.id).optional(),
  subcategory: unicode.trim().max(MAX.id).optional(),
  /** Default: now, or what it was for an article that is replaced. With null, its age counts from when it is first shown. */
  published: timeSchema.nullish(),
  /** Default: those that the linker finds in the title. */
  entities: z.array(idSchema).max(MAX.entities).optional(),
  url: address.optional(),
  image: address.optional(),
  tags: z.array(unicode.max(MAX.id)).max(MAX.fields).optional(),
  /** Any others. */
  fields: byField(z.union([scalar, z.array(unicode.max(MAX.url)).max(MAX.fields)])).optional(),
});

const epoch = timeSchema.transform((time) => time.getTime());
/** What each action cannot do without: one of each list. */
const NEEDED = {
  pin: [['articles']],
  boost: [['factor'], ['articles', 'categories', 'where']],
  block: [['articles', 'categories', 'where']],
  embargo: [['until'], ['articles', 'categories', 'where']],
  expire: [['from'], ['articles', 'categories', 'where']],
  cap: [['max']],
} as const;
const OWNERS = { position: 'pin', factor: 'boost', max: 'cap' } as const;

export const ruleSchema = z
  .strictObject({
    action: z.enum(Object.keys(NEEDED) as (keyof typeof NEEDED)[]),
    articles: listed.min(1).optional(),
    categories: categories.optional(),
    where: conditions.refine((record) => Object.keys(record).length > 0, 'Expected a condition').optional(),
    from: epoch.optional(),
    until: epoch.optional(),
    position: z.int().min(1).max(MAX.top).optional(),
    factor: z.number().min(0.001).max(1000).optional(),
    max: z.int().min(0).optional(),
  })
  .check(({ value: rule, issues }) => {
    const refuse = (field: string, message: string): unknown =>
      issues.push({ code: 'custom', path: [field], input: rule, message });
    for (const fields of NEEDED[rule.action])
      if (fields.every((field) => rule[field] === undefined))
        refuse(fields[0], `A ${rule.action} needs ${fields.join(' or ')}`);
    for (const [field, action] of Object.entries(OWNERS))
      if (field in rule && rule.action !== action) refuse(field, `Only a ${action} has this`);
    if (rule.action === 'pin' && (rule.categories || rule.where))
      refuse('articles', 'A pin goes by articles alone');
    if ((rule.from ?? -Infinity) >= (rule.until ?? Infinity)) refuse('until', 'Expected a time after from');
  });

export const articlesSchema = z.array(articleSchema).check(({ value, issues }) => {
  const ids = new Set<string>();
  const index = value.findIndex(({ id }) => ids.size === ids.add(id).size);
  if (index >= 0)
    issues.push({
      code: 'custom',
      path: [index, 'id'],
      input: value[index].id,
      message: 'Two articles have this id',
    });
});

/** Events with one time can be ordered in this many steps. */
export const ORDERS = 4096;

export const feedbackSchema = z.strictObject({
  /** With null, it counts for the articles alone. */
  reader: idSchema.nullable(),
  time: timeSchema,
  /** Among clicks at one time, a lower one comes first in the history. */
  order: z
    .int()
    .min(0)
    .max(ORDERS - 1)
    .default(0),
  /** The clicks join the history and no counts, since training has counted them. */
  historyOnly: z.boolean().default(false),
  shown: z.array(idSchema).default([]),
  clicked: z.array(idSchema).default([]),
});

export type RecommendQuery = z.input<typeof recommendSchema>;
export type RankQuery = z.input<typeof rankSchema>;
export type SimilarQuery = z.input<typeof similarSchema>;
export type TrendingQuery = z.input<typeof trendingSchema>;
export type SearchQuery = z.input<typeof searchSchema>;
export type NewRule = z.input<typeof ruleSchema>;
export type ExplainQuery = z.input<typeof explainSchema>;
export type NewArticle = z.input<typeof articleSchema>;
export type ReaderEvent = z.input<typeof feedbackSchema>;
export type ReaderQuery = Pick<z.output<typeof rankSchema>, 'reader' | 'history' | 'at'>;
