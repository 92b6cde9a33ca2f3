import { REDUCER_NAMES } from '@newsloom/topic-cluster';
import { z } from 'zod';

export const featureSettings = z.strictObject({
  /** doc2vec's settings; those left out take its defaults. */
  text: z
    .strictObject({
      dimensions: z.int().min(1).max(8192).default(300),
      method: z.enum(['dbow', 'dm']).default('dbow'),
      window: z.int().min(1).max(256).default(15),
      minCount: z.int().min(1).optional(),
      epochs: z.int().min(1).default(20),
    })
    .prefault({}),
  topics: z
    .strictObject({
      reducer: z.enum(REDUCER_NAMES).default('umap'),
      minClusterSize: z.int().min(2).default(15),
      /** Divides the scores in equation 6. */
      temperature: z.number().min(1e-6).default(0.05),
      /** How much of the title's own vector is added to its topic mixture. */
      ownVector: z.number().min(0).default(1),
    })
    .prefault({}),
  /** TransE's settings. */
  graph: z
    .strictObject({
      dimensions: z.int().min(1).max(512).default(50),
      epochs: z.int().min(1).default(20),
    })
    .prefault({}),
  /** Subtracts the mean from title, topic and entity vectors. What all articles share otherwise swamps every dot product. */
  centre: z.boolean().default(true),
});

export type FeatureSettings = z.output<typeof featureSettings>;
