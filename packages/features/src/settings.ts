import { z } from 'zod';

export const featureSettings = z.strictObject({
  words: z
    .strictObject({
      /** A word2vec or GloVe file that word tables start from. Default: the text embedder's words. */
      path: z.string().optional(),
    })
    .prefault({}),
  topics: z
    .strictObject({
      /** Divides the scores in equation 6. */
      temperature: z.number().min(1e-6).default(0.05),
      /** How much of the topic mixture counts. At 0, there are no latent topics. */
      mixture: z.number().min(0).default(1),
      /** How much of the title's own vector is added to its topic mixture. */
      ownVector: z.number().min(0).default(1),
    })
    .prefault({}),
  /** Subtracts the mean from word, title, topic and entity vectors. What all articles share otherwise swamps every dot product. */
  centre: z.boolean().default(true),
});

export type FeatureSettings = z.output<typeof featureSettings>;
