import {
  checkInteger,
  distinctOf,
  evenSample,
  InputError,
  owners,
  selectLists,
  take,
  toLists,
  type Lists,
  type Requests,
} from '@newsloom/core';
import { Bridge, disposePart, gatherRows, Part, type Mode, type Trainable } from '@newsloom/layers';
import type { NewsEncoder } from '@newsloom/news-encoder';
import type { Predictor } from '@newsloom/predictor';
import type { Readers, UserEncoder } from '@newsloom/user-encoder';
import * as tf from '@tensorflow/tfjs-core';
import type { Chosen, Kind } from '@newsloom/features';
import type { Features, LaterInputs } from '../parts/inputs';

export interface NetworkParts {
  newsEncoder: Chosen<Kind<Features, NewsEncoder>>;
  userEncoder: Chosen<Kind<LaterInputs, UserEncoder>>;
  predictor: Chosen<Kind<LaterInputs, Predictor>>;
}

export interface Batch {
  requests: Requests;
  chosen: Int32Array;
  /** A list for each of the `chosen` requests. */
  candidates: Lists;
}

/** Gives the vectors of some articles in place of the news encoder. */
export type Encoded = (articles: Int32Array) => tf.Tensor2D;

/** The encoders' output is measured on this many requests, with this many candidates each. */
const MEASURED = { requests: 64, candidates: 8 };

/** Holds the weights between the parts. */
class Joints extends Part<{ seed: number }> {}

function checked<Output extends tf.Tensor>(what: string, output: Output, shape: number[]): Output {
  if (String(output?.shape) !== String(shape))
    throw new InputError(
      `The ${what} should give a tensor of shape [${shape}], but gave [${output?.shape}].`,
    );
  return output;
}

/** 1 / the root mean square length of the rows. */
function gainFor(vectors: tf.Tensor2D): number {
  const squares = tf.sum(tf.square(vectors)).arraySync() as number;
  return squares > 0 ? Math.sqrt(vectors.shape[0] / squares) : 1;
}

/** The three slots, joined. */
export class Network {
  readonly news: NewsEncoder;
  readonly user: UserEncoder;
  readonly predictor: Predictor;
  private readonly joints: Joints = new Joints('joints', { seed: 0 });
  /** From the user encoder's dimensions to the news encoder's. */
  private readonly bridge: Bridge;
  /** The constants that `rescale` sets. */
  readonly gains: { news: number; user: number } = { news: 1, user: 1 };

  constructor(
    features: Features,
    parts: NetworkParts,
    private readonly historyLength: number,
  ) {
    this.news = parts.newsEncoder.build(features);
    const { dimensions, entityDimensions = 0 } = this.news;
    const inputs: LaterInputs = Object.assign(Object.create(features), { dimensions, entityDimensions });
    this.user = parts.userEncoder.build(inputs);
    this.predictor = parts.predictor.build(inputs);
    for (const [what, part] of Object.entries({ 'news encoder': this.news, 'user encoder': this.user }))
      checkInteger(`The ${what}'s dimensions`, part.dimensions);
    this.bridge = new Bridge(this.joints, 'user', this.user.dimensions, dimensions);
  }

  get variables(): tf.Variable[] {
    return [...this.weights.values()];
  }

  /** By name. A user's part names none, so its variables are numbered. */
  get weights(): Map<string, tf.Variable> {
    return new Map(
      Object.entries(this.parts).flatMap(([slot, part]) => {
        const names = part instanceof Part ? [...part.weights.keys()] : [];
        return (part.variables ?? []).map(
          (variable, index) => [`${slot}.${names[index] ?? index}`, variable] as const,
        );
      }),
    );
  }

  /** The requests, shortest history first, so that neighbours in a batch need little padding. */
  sortByHistory({ histories: { offsets } }: Requests, chosen: Int32Array): Int32Array {
    const lengthOf = (request: number): number =>
      Math.min(this.historyLength, offsets[request + 1] - offsets[request]);
    return chosen.sort((left, right) => lengthOf(left) - lengthOf(right));
  }

  /** The clicks that count. */
  historiesOf({ histories }: Requests, chosen: Int32Array): Lists {
    return selectLists(histories, chosen, this.historyLength);
  }

  /** Sets the constants that bring each encoder's output to length 1, on an even sample of the `usable` requests. */
  rescale(requests: Requests, usable: Int32Array): void {
    const chosen = evenSample(usable, MEASURED.requests);
    const batch = {
      requests,
      chosen,
      candidates: selectLists(requests.candidates, chosen, MEASURED.candidates),
    };
    tf.tidy(() => {
      this.gains.news *= gainFor(this.encodeNews(batch.candidates.values));
      this.gains.user *= gainFor(this.forward(batch).users);
    });
  }

  encodeNews(articles: Int32Array, mode: Mode = {}): tf.Tensor2D {
    const { news } = this;
    return tf.mul(
      checked('news encoder', news.encode(articles, mode), [articles.length, news.dimensions]),
      this.gains.news,
    );
  }

  /** A logit for each of `candidates.values`. Call it inside `tf.tidy`. */
  forward(
    { requests, chosen, candidates }: Batch,
    { training = false, encoded }: Mode & { encoded?: Encoded } = {},
  ): { logits: tf.Tensor1D; readers: Readers; users: tf.Tensor2D } {
    // Each distinct article is encoded once, and each reader once for all their candidates.
    const histories = this.historiesOf(requests, chosen);
    const { distinct, places } = distinctOf(toLists([histories.values, candidates.values]).values);
    const vectors = encoded?.(distinct) ?? this.encodeNews(distinct, { training });
    const clicks = places.subarray(0, histories.values.length);
    // The clicked articles came first, so they are the first rows.
    const clicked = clicks.reduce((most, row) => Math.max(most, row + 1), 0);
    const shown = gatherRows(vectors, places.subarray(clicks.length));
    const readers = {
      vectors: tf.slice(vectors, [0, 0], [clicked, vectors.shape[1]]),
      histories: { offsets: histories.offsets, values: clicks },
      articles: distinct.subarray(0, clicked),
      ids: take(requests.readers, chosen),
      candidates: { vectors: shown, offsets: candidates.offsets },
      training,
    };
    const users = this.encodeUsers(readers, candidates);
    const logits = this.predictor.score(users, shown, { histories, candidates, training });
    return { logits: checked('predictor', logits, [shown.shape[0]]), readers, users };
  }

  dispose(): void {
    Object.values(this.parts).forEach(disposePart);
  }

  private get parts(): Record<string, Trainable> {
    return { newsEncoder: this.news, userEncoder: this.user, bridge: this.joints, predictor: this.predictor };
  }

  /** A row for each candidate. */
  private encodeUsers(readers: Readers, { offsets, values }: Lists): tf.Tensor2D {
    const { user } = this;
    const rows = user.usesCandidates ? values.length : offsets.length - 1;
    const vectors = checked('user encoder', user.encode(readers), [rows, user.dimensions]);
    const users = tf.mul<tf.Tensor2D>(this.bridge.apply(vectors), this.gains.user);
    return user.usesCandidates ? users : gatherRows(users, owners(offsets));
  }
}
