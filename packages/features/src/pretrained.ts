// A pretrained sentence encoder as a text embedder.
import {
  fullText,
  memoizeWeakly,
  range,
  setRows,
  zeroVectors,
  type Texts,
  type Controls,
  type Vectors,
} from '@newsloom/core';
import { SentenceEncoder, type EncoderIdentity } from '@newsloom/sentence-encoder';
import { buildVocabulary } from '@newsloom/text';
import { z } from 'zod';
import { cached } from './cache';
import type { TextEmbedder, TextInputs } from './text-embedder';

/** Vectors are cached in blocks of this many, so a catalogue that has grown, or a run that was stopped, repeats little. */
const BLOCK = 4096;
/** Beyond this many words, only those that occur twice get a vector. */
const MAX_RARE_WORDS = 20_000;

/** Topics gain from more of a body than recommendations do. */
const LONG_TOKENS = 256;

const options = z.object({
  /** A name on Hugging Face, or a folder. */
  model: z.string().default('sentence-transformers/all-MiniLM-L6-v2'),
  revision: z.string().optional(),
  /** Of an article's title, abstract and body together. */
  maxTokens: z.int().min(3).default(64),
  /** What some models expect before every text, such as "query: ". */
  prefix: z.string().default(''),
});
type Options = z.output<typeof options>;

const loaded = memoizeWeakly((): { encoder?: Promise<SentenceEncoder> } => ({}));

/** One for each saved model. A failure is not kept, since the network may come back. */
function encoderOf(identity: EncoderIdentity, controls: Controls): Promise<SentenceEncoder> {
  const slot = loaded(identity);
  return (slot.encoder ??= SentenceEncoder.load(identity.model, { ...identity, ...controls }).catch(
    (error) => {
      slot.encoder = undefined;
      throw error;
    },
  ));
}

async function encode(
  encoder: SentenceEncoder,
  texts: readonly string[],
  { maxTokens, prefix }: Options,
  controls: Controls,
  cache?: TextInputs['cache'],
): Promise<Vectors> {
  const vectors = zeroVectors(texts.length, encoder.dimensions);
  // An article that nothing describes keeps a zero vector.
  const known = range(texts.length).filter((row) => texts[row] !== '');
  for (let first = 0; first < known.length; first += BLOCK) {
    const rows = known.subarray(first, first + BLOCK);
    const block = Array.from(rows, (row) => prefix + texts[row]);
    const onProgress: Controls['onProgress'] = ({ stage, done }) =>
      controls.onProgress?.({ stage, done: first + done, total: known.length });
    const compute = (): Promise<Vectors> => encoder.encode(block, { ...controls, onProgress, maxTokens });
    setRows(
      vectors,
      await (cache?.('encoded', [encoder.identity.checksum, maxTokens, block], compute) ?? compute()),
      rows,
    );
  }
  return vectors;
}

const textsOf = (articles: Texts): string[] => articles.titles.map((_, row) => fullText(articles, row));

export const pretrained: TextEmbedder = {
  summary: "A pretrained sentence encoder, on the beginning of an article's text",
  options,
  cachesItself: true,
  async build({ articles, fittable, controls, cache, wantsWords }, given: Options) {
    const encoder = await SentenceEncoder.load(given.model, { revision: given.revision, ...controls });
    const model = { ...encoder.identity };
    loaded(model).encoder = Promise.resolve(encoder);
    const titles = await encode(encoder, textsOf(articles), given, controls, cache);
    if (!wantsWords) return { titles, model };
    const fitted = Array.from(fittable, (row) => articles.titles[row]);
    const all = (await buildVocabulary(fitted, 1, controls)).words.ids;
    const names = all.length > MAX_RARE_WORDS ? (await buildVocabulary(fitted, 2, controls)).words.ids : all;
    return { titles, model, words: { names, vectors: await encode(encoder, names, given, controls, cache) } };
  },
  warmUp: (model, controls) => encoderOf(model, controls),
  infer: async ({ model, articles, controls }, given: Options) =>
    encode(await encoderOf(model, controls), textsOf(articles), given, controls),
};

/** For texts that are no catalogue's. */
export async function encodeCached(
  texts: readonly string[],
  model: string,
  cacheFolder: string | undefined,
  controls: Controls,
): Promise<Vectors> {
  const cache: TextInputs['cache'] = cacheFolder
    ? async (...given) => (await cached(cacheFolder, ...given)).value
    : undefined;
  return encode(
    await SentenceEncoder.load(model, controls),
    texts,
    options.parse({ maxTokens: LONG_TOKENS }),
    controls,
    cache,
  );
}
