import {
  checkInteger,
  InputError,
  Stage,
  toLists,
  zeroVectors,
  type Controls,
  type Vectors,
} from '@newsloom/core';
import { roundUp, threadCount, Workspace, type Struct } from '@newsloom/kernels';
import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig, readJson, type Config } from './config';
import { FILES, locate } from './hub';
import { readWeights } from './weights';

/** Passed to `load` again, it gives the same weights or an error. */
export interface EncoderIdentity {
  /** A name on Hugging Face, or a folder. */
  model: string;
  /** A branch, tag or commit there. */
  revision?: string;
  /** A SHA-256 of all its files. */
  checksum?: string;
}

export type LoadOptions = Omit<EncoderIdentity, 'model'> & Controls;

export interface EncodeOptions extends Controls {
  /** The rest of a text is not read. Default, and at most: the model's own limit. */
  maxTokens?: number;
}

type Tokenize = (text: string, maxTokens: number) => number[];

/** Enough rows to share the reading of the weights, and few enough for the second-level cache. */
const BATCH_TOKENS = 256;
/** Between two pauses, each thread gets this many batches. */
const BATCHES_PER_TURN = 4;
/** No token is longer on average, so the rest of a text need not be tokenized. */
const CHARACTERS_PER_TOKEN = 24;

async function checksumOf(folder: string): Promise<string> {
  const hash = createHash('sha256');
  for (const file of Object.keys(FILES).filter((name) => existsSync(join(folder, name))))
    for await (const piece of createReadStream(join(folder, file), { highWaterMark: 2 ** 22 }))
      hash.update(piece);
  return hash.digest('hex');
}

async function tokenizerOf(folder: string, { lowerCase, vocab_size: size }: Config): Promise<Tokenize> {
  const { Tokenizer } = await import('@huggingface/tokenizers');
  const tokenizer = new Tokenizer(
    readJson(folder, 'tokenizer.json'),
    readJson(folder, 'tokenizer_config.json') ?? {},
  );
  return (whole, maxTokens) => {
    const text = whole.slice(0, CHARACTERS_PER_TOKEN * maxTokens).trim();
    const { ids } = tokenizer.encode(lowerCase ? text.toLowerCase() : text, {
      truncation: true,
      max_length: maxTokens,
    });
    if (ids.length > maxTokens || !ids.every((id) => id >= 0 && id < size))
      throw new InputError(`${folder}: the tokenizer does not fit the weights.`);
    return ids;
  };
}

/** A pretrained BERT model that turns each text into one vector, as sentence-transformers does. */
export class SentenceEncoder {
  private constructor(
    readonly identity: EncoderIdentity & { checksum: string },
    private readonly config: Config,
    private readonly tokenize: Tokenize,
    private readonly workspace: Workspace,
    private readonly bert: Struct<'Bert'>,
  ) {}

  /** `name` is a folder, or a name on Hugging Face, which is downloaded once. */
  static async load(
    name: string,
    { revision: wanted, checksum: expected, ...controls }: LoadOptions = {},
  ): Promise<SentenceEncoder> {
    const { folder, ...identity } = await locate(name, wanted, controls, (own) => readConfig(own, name));
    const [config, checksum] = [readConfig(folder, name), await checksumOf(folder)];
    if (expected !== undefined && checksum !== expected)
      throw new InputError(
        `${folder}: these are not the files that the model was trained with. Put those back, or train again.`,
      );
    const workspace = new Workspace(controls.threads);
    const bert = await readWeights(join(folder, 'model.safetensors'), config, workspace);
    return new SentenceEncoder(
      { ...identity, checksum },
      config,
      await tokenizerOf(folder, config),
      workspace,
      bert,
    );
  }

  get dimensions(): number {
    return this.config.hidden_size;
  }

  /** A vector of length 1 for each text, which depends on that text alone. */
  async encode(
    texts: readonly string[],
    { maxTokens = this.config.maxTokens, ...controls }: EncodeOptions = {},
  ): Promise<Vectors> {
    if (!Array.isArray(texts) || texts.some((text) => typeof text !== 'string'))
      throw new InputError('Expected an array of texts.');
    const limit = Math.min(this.config.maxTokens, checkInteger('maxTokens', maxTokens, 3));
    const [vectors, stage] = [
      zeroVectors(texts.length, this.dimensions),
      new Stage('Encoding texts', texts.length, controls),
    ];
    const threads = controls.threads === undefined ? this.workspace.threads : threadCount(controls.threads);
    for (let first = 0; first < texts.length;) {
      const lists: number[][] = [];
      for (
        let tokens = 0;
        tokens < threads * BATCHES_PER_TURN * BATCH_TOKENS && first + lists.length < texts.length;
      )
        tokens += lists[lists.push(this.tokenize(texts[first + lists.length], limit)) - 1].length;
      this.run(lists, threads, vectors.data.subarray(first * this.dimensions));
      first += lists.length;
      await stage.advance(lists.length);
    }
    return vectors;
  }

  private run(lists: number[][], threads: number, target: Float32Array): void {
    const { workspace, bert, config, dimensions: width } = this;
    const { offsets, values } = toLists(lists);
    // Batches of equal size, as many as the threads can share evenly.
    const count = roundUp(Math.max(1, Math.round(values.length / BATCH_TOKENS)), threads);
    const starts = [0];
    for (let text = 1; text < lists.length; text++)
      if (offsets[text] >= (starts.length * values.length) / count) starts.push(text);
    starts.push(lists.length);
    const most = roundUp(
      Math.max(...starts.slice(1).map((end, batch) => offsets[end] - offsets[starts[batch]])),
      16,
    );
    workspace.threads = threads;
    workspace.reserveScratch(
      4 * most * (3 * width + Math.max(3 * width, config.intermediate_size) + most + 1),
    );
    const [inputs, vectors] = [
      [starts, offsets, values].map((own) => workspace.ints(own)),
      workspace.floats(lists.length * width),
    ];
    workspace.run(
      'encodeTexts',
      { count: starts.length - 1, grain: 1 },
      bert,
      inputs[0],
      inputs[1],
      inputs[2],
      most,
      vectors,
    );
    target.set(vectors);
    workspace.free(...inputs, vectors);
  }
}
