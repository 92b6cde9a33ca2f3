import { z } from 'zod';

/** The options of a metric that breaks ties or samples at random. */
export const seedOptions = z.strictObject({ seed: z.int().default(1) });

export type SeedOptions = z.input<typeof seedOptions>;
