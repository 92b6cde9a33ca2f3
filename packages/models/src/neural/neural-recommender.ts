import {
  renumber,
  unitRows,
  type Articles,
  type Catalogue,
  type Controls,
  type Eligibility,
  type FitReport,
  type Recommender,
  type Requests,
  type Shortlist,
  type Topics,
  type TrainingData,
  type Vectors,
} from '@newsloom/core';
import { categoryShapeOf, type CategoryShape } from '@newsloom/news-encoder';
import { toFeatures, type Learned } from '@newsloom/features';
import { fitted } from '../model';
import { ArticleVectors } from './article-vectors';
import { onBackend } from './backend';
import type { ModelSpec } from './model-spec';
import type { Network } from './network';
import { readerVector, retrieve } from './retrieval';
import { scoreRequests } from './scoring';
import { trainNetwork } from './training';
import { loadWeights, weightsOf, type Weights } from './weights';

/** What a network is built on, besides the articles. */
interface Basis extends Learned {
  fittable: Int32Array;
  readers: Int32Array;
  /** Later categories have no weights, so the network does not see them. */
  categories: CategoryShape;
}

interface Trained {
  weights: Weights;
  gains: Network['gains'];
}

/** A news encoder, a user encoder and a predictor, trained together. */
export class NeuralRecommender implements Recommender {
  private state?: { basis: Basis; network: Network; vectors: ArticleVectors };

  constructor(private readonly spec: ModelSpec) {}

  get topics(): Topics | undefined {
    const { topics, topicModel } = this.state?.basis.computed ?? {};
    return (
      topics && topicModel && { vectors: topics, centroids: topicModel.centroids, words: topicModel.words }
    );
  }

  get usesEntities(): boolean {
    const { knowledge } = this.state?.basis.computed ?? {};
    return knowledge !== undefined && this.spec.settings.newsEncoder.entities !== false;
  }

  check(data: TrainingData): void {
    this.spec.check(data);
  }

  async fit(data: TrainingData, controls: Controls = {}): Promise<FitReport> {
    const { spec } = this;
    const { articles } = data.catalogue;
    this.check(data);
    const { features, learned, notes, seconds } = await spec.features(data, controls);
    const { fittable, readers } = features;
    const basis = { ...learned, fittable, readers, categories: categoryShapeOf(articles.categories) };
    const began = performance.now();
    this.dispose();
    const curves = await this.run(controls, async () => {
      const network = spec.build(features);
      try {
        const curves = await trainNetwork(network, data, spec.settings.training, spec.options.seed, controls);
        this.state = { basis, network, vectors: new ArticleVectors(network, articles.ids.length) };
        return curves;
      } finally {
        if (!this.state) network.dispose();
      }
    });
    return { featureSeconds: seconds, fitSeconds: (performance.now() - began) / 1000, notes, ...curves };
  }

  async score(requests: Requests, controls: Controls = {}): Promise<Float32Array> {
    const { network, vectors } = fitted(this.state);
    return this.run(controls, () => scoreRequests(network, vectors, requests, controls));
  }

  async top(
    request: Requests,
    count: number,
    isEligible: Eligibility,
    controls: Controls = {},
  ): Promise<Shortlist> {
    const { network, vectors } = fitted(this.state);
    return this.run(controls, () => retrieve(network, vectors, request, count, isEligible, controls));
  }

  async similar(
    article: number,
    count: number,
    isEligible: Eligibility,
    controls: Controls = {},
  ): Promise<Shortlist> {
    const { vectors } = fitted(this.state);
    const index = await this.run(controls, () => vectors.searchable(controls));
    return index.search(unitRows(vectors.rows(Int32Array.of(article))).data, count, {
      isEligible,
      cosine: true,
    });
  }

  async vectorsOf(articles: Int32Array, controls: Controls = {}): Promise<Vectors> {
    const { vectors } = fitted(this.state);
    await this.run(controls, () => vectors.prepare([articles], controls));
    return vectors.rows(articles);
  }

  /** For one request, in the articles' space. */
  readerVector(request: Requests, controls: Controls = {}): Promise<Float32Array> {
    const { network, vectors } = fitted(this.state);
    return this.run(controls, async () => {
      await vectors.prepare([request.histories.values], controls);
      return readerVector(network, vectors, request);
    });
  }

  /** The articles' vectors are kept too: some encoders take longer to compute them than a load should. */
  async snapshot(controls: Controls = {}): Promise<Trained & { basis: Basis; vectors: Vectors }> {
    const { basis, vectors } = fitted(this.state);
    return { ...this.trained(), basis, vectors: await this.run(controls, () => vectors.all(controls)) };
  }

  async restore(
    snapshot: Awaited<ReturnType<this['snapshot']>>,
    { articles }: Catalogue,
    controls: Controls = {},
  ): Promise<void> {
    const { basis, vectors } = snapshot;
    const network = await this.run(controls, () => this.rebuild(basis, articles, snapshot));
    this.dispose();
    this.state = { basis, network, vectors: new ArticleVectors(network, vectors) };
  }

  /** Parts are built on a catalogue, so the network is built again, and takes over the weights. */
  async update({ articles }: Catalogue, rows: Int32Array, controls: Controls = {}): Promise<void> {
    const { basis: earlier, vectors } = fitted(this.state);
    const basis = { ...earlier, computed: await this.spec.update(earlier, articles, rows, controls) };
    await this.run(controls, async () => {
      const network = this.rebuild(basis, articles, this.trained());
      await vectors.update(network, rows, controls).catch((error) => {
        network.dispose();
        throw error;
      });
      this.dispose();
      this.state = { basis, network, vectors };
    });
  }

  dispose(): void {
    this.state?.network.dispose();
    this.state = undefined;
  }

  private trained(): Trained {
    const { variables, gains } = fitted(this.state).network;
    return { weights: weightsOf(variables), gains };
  }

  private rebuild(
    { computed, fittable, readers, categories }: Basis,
    all: Articles,
    { weights, gains }: Trained,
  ): Network {
    const articles = {
      ...all,
      categories: {
        ...renumber(all.categories, (category) => (category < categories.count ? category : -1)),
        ...categories,
      },
      categoryNames: all.categoryNames.slice(0, categories.count),
    };
    const network = this.spec.build(toFeatures({ articles, fittable, readers }, computed, this.spec.used));
    try {
      loadWeights(network.variables, weights);
    } catch (error) {
      network.dispose();
      throw error;
    }
    Object.assign(network.gains, gains);
    return network;
  }

  private run<Result>(controls: Controls, work: () => Promise<Result> | Result): Promise<Result> {
    return onBackend(this.spec.options.backend, controls, work);
  }
}
