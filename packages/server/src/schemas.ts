import {
  articleSchema,
  explainSchema,
  idSchema,
  rankSchema,
  recommendSchema,
  ruleSchema,
  searchSchema,
  similarSchema,
  trendingSchema,
  timeSchema,
} from '@newsloom/recommender';
import { z } from 'zod';
import { BROWSER_LIMITS, LIMITS } from './limits';

const ids = z.array(z.string());
const history = ids
  .max(LIMITS.history)
  .optional()
  .describe("Article ids, oldest first. Default: the reader's clicks so far");
const candidates = ids.max(LIMITS.candidates);
const top = z.int().min(1).max(LIMITS.top).default(10);

const event = {
  id: idSchema.describe('An id that comes again counts once'),
  reader: idSchema,
  time: timeSchema
    .refine(
      (time) => time.getTime() <= Date.now() + 1000 * LIMITS.futureSeconds,
      'Expected a time that is not in the future',
    )
    .optional()
    .describe('Default: now'),
  answer: idSchema.optional().describe('The id of the answer that the reader saw'),
};
const eventSchema = z.discriminatedUnion('type', [
  z
    .strictObject({
      ...event,
      type: z.literal('impression'),
      articles: z.array(idSchema).min(1).max(LIMITS.candidates),
      propensities: z
        .array(z.number().positive().max(1))
        .optional()
        .describe('For each article, the propensity that /recommend gave it'),
    })
    .refine(({ articles, propensities = articles }) => propensities.length === articles.length, {
      path: ['propensities'],
      error: 'Expected one for each article',
    }),
  z.strictObject({
    ...event,
    type: z.literal('click'),
    article: idSchema,
    impression: idSchema.optional().describe("The impression's id"),
  }),
]);
export type GivenEvent = z.output<typeof eventSchema>;

export const BODIES = {
  recommend: recommendSchema
    .extend({ history, candidates: candidates.optional(), top })
    .refine((query) => !query.explain || query.top <= LIMITS.explained, {
      path: ['top'],
      error: `Expected at most ${LIMITS.explained} with explain`,
    }),
  rank: rankSchema.extend({ history, candidates }),
  similar: similarSchema.extend({ top }),
  trending: trendingSchema.extend({ top }),
  search: searchSchema.extend({ top }),
  tokens: z.strictObject({
    reader: idSchema,
    seconds: z.int().min(1).max(BROWSER_LIMITS.tokenSeconds).default(900),
  }),
  explain: explainSchema.extend({ history }),
  articles: z.strictObject({ articles: z.array(articleSchema).min(1).max(LIMITS.articles) }),
  events: z.strictObject({ events: z.array(eventSchema).min(1).max(LIMITS.events) }),
};

const named = z.object({ id: z.string(), label: z.string().optional() });
const explanation = z.object({
  reasons: ids,
  clicks: z.array(z.object({ id: z.string(), title: z.string(), weight: z.number() })),
  topic: ids.optional(),
  path: z
    .object({
      from: z.string(),
      entities: z.array(named),
      relations: z.array(named.extend({ reversed: z.boolean() })),
      text: z.string(),
      sentence: z.string().optional(),
    })
    .optional(),
  concepts: ids.optional(),
  recentClicks: z.number().optional(),
});
const summary = articleSchema
  .pick({ id: true, title: true, category: true, url: true, image: true, tags: true, fields: true })
  .loose();
const scored = summary.extend({ score: z.number() });
const recommended = z.array(
  scored.extend({
    probability: z.number().nullable(),
    propensity: z.number().optional(),
    explanation: explanation.optional(),
  }),
);
const bound = z.number().nullable();
const interval = z.object({ mean: bound, low: bound, high: bound });
const served = z.object({
  arm: z.string(),
  name: z.string(),
  trainedUntil: z.date(),
  checksum: z.string().optional(),
  problem: z.string().optional(),
});

/** For the OpenAPI document. */
export const REPLIES = {
  recommended: z.object({ answer: z.string(), arm: z.string(), articles: recommended }),
  trending: z.object({ articles: recommended }),
  similar: z.object({ articles: z.array(scored) }),
  found: z.object({ articles: z.array(summary) }),
  article: articleSchema.extend({ published: z.date().optional(), removed: z.boolean() }),
  catalogue: z.object({
    articles: z.int(),
    categories: z.array(z.object({ name: z.string(), articles: z.int() })),
    activeUntil: z.date().optional(),
  }),
  rules: z.object({ rules: z.record(z.string(), ruleSchema) }),
  experiment: z.object({
    arms: z.array(
      z.object({
        name: z.string(),
        share: z.number(),
        readers: z.int(),
        shown: z.int(),
        clicks: z.int(),
        clickRate: interval,
        gain: interval.extend({ pValue: bound }).optional(),
      }),
    ),
  }),
  token: z.object({ token: z.string(), expires: z.date() }),
  explanation,
  added: z.object({ added: z.int() }),
  recorded: z.object({ recorded: z.int(), repeated: z.int() }),
  health: z.object({ status: z.literal('ok'), model: z.string(), models: z.array(served) }),
  ok: z.object({ status: z.literal('ok') }),
  done: z.object({}),
  error: z.object({ error: z.string() }),
};
