import { IdIndex, owners, selectLists, type Lists, type Requests } from '@newsloom/core';
import { gatherRows } from '@newsloom/layers';
import type { NewsEncoder } from '@newsloom/news-encoder';
import type { Predictor } from '@newsloom/predictor';
import type { Readers, UserEncoder } from '@newsloom/user-encoder';
import type * as tf from '@tensorflow/tfjs-core';
import type { NeuralSettings } from './settings';
import { buildPart, NEWS_ENCODERS, PREDICTORS, USER_ENCODERS, type Features } from './slots';

/** The three slots, joined. */
export class Network {
  readonly news: NewsEncoder;
  readonly user: UserEncoder;
  readonly predictor: Predictor;
  private readonly historyLength: number;

  constructor(features: Features, settings: NeuralSettings, seed: number) {
    this.news = buildPart<Features, NewsEncoder>(NEWS_ENCODERS, settings.newsEncoder, features, seed);
    const inputs = { ...features, news: this.news };
    this.user = buildPart<typeof inputs, UserEncoder>(USER_ENCODERS, settings.userEncoder, inputs, seed);
    this.predictor = buildPart<typeof inputs, Predictor>(PREDICTORS, settings.predictor, inputs, seed);
    this.historyLength = settings.training.historyLength;
  }

  get variables(): tf.Variable[] {
    return [this.news, this.user, this.predictor].flatMap((part) => part.variables);
  }

  /** The requests, shortest history first, so that neighbours in a batch need little padding. */
  sortByHistory({ histories: { offsets } }: Requests, chosen: Int32Array): Int32Array {
    const lengthOf = (request: number): number =>
      Math.min(this.historyLength, offsets[request + 1] - offsets[request]);
    return chosen.sort((left, right) => lengthOf(left) - lengthOf(right));
  }

  /** A logit for each of `candidates.values`, whose lists belong to the `chosen` requests. Call it inside `tf.tidy`. */
  forward(
    requests: Requests,
    chosen: Int32Array,
    candidates: Lists,
  ): { logits: tf.Tensor1D; readers: Readers } {
    // Each distinct article is encoded once, and each reader once for all their candidates.
    const clicked = new IdIndex<number>();
    const histories = selectLists(requests.histories, chosen, this.historyLength);
    histories.values = histories.values.map((article) => clicked.add(article));
    const readers = { histories, articles: clicked.ids, vectors: this.news.encode(clicked.ids) };
    const shown = new IdIndex<number>();
    const rows = candidates.values.map((article) => shown.add(article));
    const users = gatherRows(this.user.encode(readers), owners(candidates.offsets));
    return { logits: this.predictor.score(users, gatherRows(this.news.encode(shown.ids), rows)), readers };
  }

  dispose(): void {
    for (const part of [this.news, this.user, this.predictor]) part.dispose();
  }
}
