import {
  distinctOf,
  renumber,
  selectArticles,
  setLists,
  unitRows,
  type Articles,
  type Catalogue,
  type Controls,
  type Eligibility,
  type FitReport,
  type Lists,
  type Recommender,
  type Requests,
  type Shortlist,
  type Topics,
  type TrainingData,
  type Vectors,
} from '@newsloom/core';
import { categoryShapeOf, type CategoryShape } from '@newsloom/news-encoder';
import { updateFeatures, type FittedFeatures } from '@newsloom/features';
import { loadWeights, weightsOf, type Weights } from '@newsloom/layers';
import { fitted } from '../model';
import { toFeatures } from '../parts/inputs';
import { NETWORK_SLOTS } from '../parts/slots';
import { ArticleVectors } from './article-vectors';
import { onBackend } from './backend';
import type { ModelSpec } from './model-spec';
import type { Network } from './network';
import { readerVector, retrieve } from './retrieval';
import { scoreRequests } from './scoring';
import { trainNetwork } from './training';

/** What a network is built on, besides the articles. */
interface Basis extends FittedFeatures {
  fittable: Int32Array;
  readers: Int32Array;
  /** Later categories have no weights, so the network does not see them. */
  categories: CategoryShape;
}

interface Trained {
  weights: Weights;
  gains: Network['gains'];
}

function knownCategories({ categories }: Articles, { count }: CategoryShape): Lists {
  return renumber(categories, (category) => (category < count ? category : -1));
}

/** The articles as parts see them. The columns that our parts keep are copies, which `update` changes in place. */
function articlesForParts(articles: Articles, shape: CategoryShape): Articles {
  return {
    ...articles,
    titles: [...articles.titles],
    categories: { ...knownCategories(articles, shape), ...shape },
    categoryNames: articles.categoryNames.slice(0, shape.count),
  };
}

/** A news encoder, a user encoder and a predictor, trained together. */
export class NeuralRecommender implements Recommender {
  private state?: { basis: Basis; articles: Articles; network: Network; vectors: ArticleVectors };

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

  get updateProblem(): string | undefined {
    const { kind, choice } = this.spec.parts.textEmbedder;
    return this.topics && !kind.infer
      ? `The text embedder ${choice.name} has no infer, so this model cannot take new articles.`
      : undefined;
  }

  check(data: TrainingData): void {
    this.spec.check(data);
  }

  async fit(data: TrainingData, controls: Controls = {}): Promise<FitReport> {
    const { spec } = this;
    this.check(data);
    const { features, notes, seconds } = await spec.fitFeatures(data, controls);
    const basis = {
      ...features,
      fittable: data.fittable,
      readers: distinctOf(data.train.readers).distinct,
      categories: categoryShapeOf(data.catalogue.articles.categories),
    };
    const articles = articlesForParts(data.catalogue.articles, basis.categories);
    const began = performance.now();
    this.dispose();
    const curves = await this.run(controls, async () => {
      const network = this.build(basis, articles);
      try {
        const curves = await trainNetwork(network, data, spec.settings.training, spec.options.seed, controls);
        this.state = { basis, articles, network, vectors: new ArticleVectors(network, articles.ids.length) };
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
    catalogue: Catalogue,
    controls: Controls = {},
  ): Promise<void> {
    const { basis, vectors } = snapshot;
    const articles = articlesForParts(catalogue.articles, basis.categories);
    const network = await this.run(controls, () => this.build(basis, articles, snapshot));
    this.dispose();
    this.state = { basis, articles, network, vectors: new ArticleVectors(network, vectors) };
  }

  async warmUp(controls: Controls): Promise<void> {
    const { textModel } = fitted(this.state).basis;
    if (textModel) await this.spec.parts.textEmbedder.kind.warmUp?.(textModel as never, controls);
  }

  /** Our parts read the features as they grow. A user's may have copied them, so such a network is built again. */
  async update(catalogue: Catalogue, rows: Int32Array, controls: Controls = {}): Promise<void> {
    const { basis, articles, network: old, vectors } = fitted(this.state);
    const { parts } = this.spec;
    const changed = selectArticles(catalogue.articles, rows);
    await updateFeatures(basis, changed, rows, parts, controls);
    setLists(articles.categories, knownCategories(changed, basis.categories), rows);
    rows.forEach((row, index) => ((articles.titles as string[])[row] = changed.titles[index]));
    await this.run(controls, async () => {
      if (NETWORK_SLOTS.every((slot) => parts[slot].isBuiltIn)) return vectors.update(old, rows, controls);
      const network = this.build(
        basis,
        articlesForParts(catalogue.articles, basis.categories),
        this.trained(),
      );
      old.dispose();
      this.state = { basis, articles, network, vectors };
      await vectors.update(network, rows, controls);
    });
  }

  dispose(): void {
    this.state?.network.dispose();
    this.state = undefined;
  }

  private trained(): Trained {
    const { weights, gains } = fitted(this.state).network;
    return { weights: weightsOf(weights), gains };
  }

  private build(basis: Basis, articles: Articles, trained?: Trained): Network {
    const network = this.spec.build(toFeatures({ ...basis, articles }, basis.computed, this.spec.used));
    try {
      if (trained) loadWeights(network.weights, trained.weights, 'The model');
    } catch (error) {
      network.dispose();
      throw error;
    }
    Object.assign(network.gains, trained?.gains);
    return network;
  }

  private run<Result>(controls: Controls, work: () => Promise<Result> | Result): Promise<Result> {
    return onBackend(this.spec.options.backend, controls, work);
  }
}
