import { z } from 'zod';
import { delayOption } from '../activity/delayed-feedback';
import { contentOption } from '../live/live-recommender';
import { GROUPS } from './groups';

const rankerOptions = z.strictObject({
  /** The most trees. Training ends earlier once the validation part gains nothing. */
  trees: z.int().min(1).max(10_000).default(300),
  leaves: z.int().min(2).max(255).default(31),
  learningRate: z.number().positive().max(1).default(0.05),
  minLeafRows: z.int().min(1).default(200),
  featureFraction: z.number().positive().max(1).default(0.4),
  l2: z.number().min(0).default(20),
  /** Groups of signals that these trees alone go without. */
  without: z.array(z.enum(GROUPS)).default([]),
  /** Of each list, this many non-clicks are learned from. */
  negatives: z.int().min(1).default(50),
});

export const boostedOptions = z.strictObject({
  content: contentOption,
  /** Groups of signals to leave out. */
  without: z
    .array(z.enum(GROUPS))
    .max(GROUPS.length - 1)
    .default([]),
  /** The trees that order a given list. */
  ordering: rankerOptions.prefault({}),
});

export const boostedLiveOptions = boostedOptions.extend({
  delaySeconds: delayOption,
  /** The trees that choose from the catalogue. */
  choosing: rankerOptions
    .extend({
      learningRate: rankerOptions.shape.learningRate.unwrap().default(0.07),
      // The content model's score would take as long as all other signals together.
      without: rankerOptions.shape.without.unwrap().default(['content']),
    })
    .prefault({}),
});

export type RankerOptions = z.output<typeof rankerOptions>;
