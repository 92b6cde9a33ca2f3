import {
  yieldToEventLoop,
  range,
  rowOf,
  selectRows,
  setRows,
  zeroVectors,
  type Controls,
  type Vectors,
} from '@newsloom/core';
import { ProductIndex } from '@newsloom/kernels';
import { toTensor } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import type { Encoded, Network } from './network';

const ARTICLES_PER_BATCH = 2048;

/** `tidy` would search an array that it returns for tensors, one element at a time. */
export function valuesOf(compute: () => tf.Tensor): Float32Array {
  const tensor = tf.tidy(compute);
  const values = tensor.dataSync<'float32'>();
  tensor.dispose();
  return values;
}

/** The news encoder's output while its weights stand still. Each article is encoded once, when it is first needed. */
export class ArticleVectors {
  private readonly table: Vectors;
  /** 1 for each article that is encoded. Undefined once all are. */
  private isEncoded?: Uint8Array;
  private index?: ProductIndex;
  /** Fresh memory for each batch would take longer than filling it. */
  private room: Float32Array = new Float32Array();

  /** `known` is the number of articles, or all their vectors. */
  constructor(
    private network: Network,
    known: number | Vectors,
  ) {
    this.table = typeof known === 'number' ? zeroVectors(known, network.news.dimensions) : known;
    if (typeof known === 'number') this.isEncoded = new Uint8Array(known);
  }

  /** For articles that `prepare` has been given. The tensor holds until the next call. */
  readonly encoded: Encoded = (articles) => {
    const length = articles.length * this.table.dimensions;
    if (length > this.room.length) this.room = new Float32Array(2 * length);
    return toTensor(selectRows(this.table, articles, this.room));
  };

  rows(articles: Int32Array): Vectors {
    return selectRows(this.table, articles);
  }

  async prepare(lists: Int32Array[], controls: Controls): Promise<void> {
    const { isEncoded } = this;
    if (!isEncoded) return;
    const wanted = new Set<number>();
    for (const articles of lists)
      for (let at = 0; at < articles.length; at++) if (!isEncoded[articles[at]]) wanted.add(articles[at]);
    const missing = Int32Array.from(wanted).sort();
    for (let first = 0; first < missing.length; first += ARTICLES_PER_BATCH) {
      const articles = missing.subarray(first, first + ARTICLES_PER_BATCH);
      const vectors = encode(this.network, articles);
      articles.forEach((article, row) => {
        rowOf(this.table, article).set(rowOf(vectors, row));
        isEncoded[article] = 1;
      });
      await yieldToEventLoop(controls);
    }
  }

  async all(controls: Controls): Promise<Vectors> {
    if (this.isEncoded) await this.prepare([range(this.table.rows)], controls);
    this.isEncoded = undefined;
    return this.table;
  }

  async searchable(controls: Controls): Promise<ProductIndex> {
    return (this.index ??= new ProductIndex(await this.all(controls), controls.threads));
  }

  /** `network` has the same weights, and its articles at `rows` are new or have changed. */
  async update(network: Network, rows: Int32Array, controls: Controls): Promise<void> {
    await this.all(controls);
    for (let first = 0; first < rows.length; first += ARTICLES_PER_BATCH) {
      const articles = rows.subarray(first, first + ARTICLES_PER_BATCH);
      setRows(this.table, encode(network, articles), articles);
      await yieldToEventLoop(controls);
    }
    this.network = network;
    this.index?.update(this.table, rows);
  }
}

function encode(network: Network, articles: Int32Array): Vectors {
  return {
    rows: articles.length,
    dimensions: network.news.dimensions,
    data: valuesOf(() => network.encodeNews(articles)),
  };
}
