import { z } from 'zod';

export const trainingSettings = z.strictObject({
  /** Softmax ranks a click against its negatives; cross-entropy judges each pair alone. */
  loss: z.enum(['softmax', 'cross-entropy']).default('softmax'),
  /** For each click, drawn from the same impression. */
  negatives: z.int().min(1).max(256).default(4),
  /** Impressions in a step. */
  batchSize: z.int().min(1).max(4096).default(64),
  learningRate: z.number().positive().default(0.0005),
  /** The weight of the L2 term, which pulls each weight to where it started. Beyond 10,000 clicks, it falls in proportion. */
  l2: z.number().min(0).default(0.01),
  /** The most epochs. */
  epochs: z.int().min(0).default(5),
  /** Training ends after this many epochs without a better validation AUC. */
  patience: z.int().min(1).default(2),
  /** How many of a reader's latest clicks count. */
  historyLength: z.int().min(1).max(1000).default(50),
  /** Scales each encoder's output by a constant, so that it starts with length 1 on average, whichever encoder it is. */
  rescale: z.boolean().default(true),
});

export type TrainingSettings = z.output<typeof trainingSettings>;
