import { z } from 'zod';

/** Every part takes a seed for its first weights and its sampling. */
export const seedOption = z.int().min(0).default(1);
export const sizeOption = z.int().min(1).max(4096);
/** The sizes of hidden layers. */
export const layersOption = z.array(sizeOption).max(16);
/** A share that is dropped in training. */
export const rateOption = z.number().min(0).max(0.95);
