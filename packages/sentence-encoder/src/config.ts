import { explainFileError, InputError, parseOptions } from '@newsloom/core';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { FILES } from './hub';

const size = z
  .int()
  .min(1)
  .max(2 ** 20);
const bertConfig = z
  .object({
    hidden_act: z.literal('gelu'),
    position_embedding_type: z.literal('absolute').optional(),
    hidden_size: size,
    intermediate_size: size.multipleOf(16),
    num_attention_heads: size,
    num_hidden_layers: size.max(64),
    max_position_embeddings: size,
    vocab_size: size,
    type_vocab_size: size.default(2),
    layer_norm_eps: z.number().positive().default(1e-12),
  })
  .refine(
    (own) => own.hidden_size % (16 * own.num_attention_heads) === 0,
    'Expected heads whose width is a multiple of 16',
  );

export type Config = z.output<typeof bertConfig> & {
  poolsFirst: boolean;
  maxTokens: number;
  lowerCase: boolean;
};

/** Undefined for an optional file that is absent. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each reader takes what it needs
export function readJson(folder: string, file: keyof typeof FILES): any {
  const path = join(folder, file);
  try {
    return FILES[file] || existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
  } catch (error) {
    throw error instanceof SyntaxError
      ? new InputError(`${path}: not JSON, or cut short.`)
      : explainFileError(path, error);
  }
}

/** What sentence-transformers would do with the folder. Anything that we would compute differently is refused. */
export function readConfig(folder: string, name: string): Config {
  const refuse = (what: string): never => {
    throw new InputError(
      `${name} has ${what}. Only BERT models with mean or first-token pooling can be run, such as the MiniLM, E5 and BGE families.`,
    );
  };
  const config = readJson(folder, 'config.json');
  if (config?.model_type !== 'bert') refuse(`the type ${config?.model_type}`);
  for (const { type } of readJson(folder, 'modules.json') ?? [])
    if (!/\.(Transformer|Pooling|Normalize)$/.test(type)) refuse(`the module ${type}`);
  const pooling = readJson(folder, '1_Pooling/config.json') ?? { pooling_mode: 'mean' };
  const mode = String(
    pooling.pooling_mode ??
      Object.keys(pooling).filter((key) => key.startsWith('pooling_mode_') && pooling[key]),
  );
  if (!/^(pooling_mode_)?(mean|cls)(_tokens?)?$/.test(mode)) refuse(`the pooling ${mode}`);
  const checked = parseOptions(`${name}: config`, bertConfig, config);
  const { max_seq_length: length, do_lower_case: lowerCase = false } =
    readJson(folder, 'sentence_bert_config.json') ?? {};
  const limit = length ?? readJson(folder, 'tokenizer_config.json')?.model_max_length ?? Infinity;
  return {
    ...checked,
    poolsFirst: mode.includes('cls'),
    maxTokens: Math.min(limit, checked.max_position_embeddings),
    lowerCase,
  };
}
