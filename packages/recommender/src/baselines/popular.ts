import type { FitReport, Recommender, Requests, TrainingData } from '@newsloom/core';
import { fitted } from '../model';

/** An article's clicks in the training log. Articles that are new since then all tie at 0. */
export class PopularRecommender implements Recommender {
  private clicks?: Float32Array;

  async fit({ catalogue, train }: TrainingData): Promise<FitReport> {
    const began = performance.now();
    const clicks = new Float32Array(catalogue.articles.ids.length);
    train.candidates.values.forEach((article, at) => (clicks[article] += train.labels[at]));
    this.clicks = clicks;
    return { featureSeconds: 0, fitSeconds: (performance.now() - began) / 1000, notes: [] };
  }

  async score({ candidates }: Requests): Promise<Float32Array> {
    const clicks = fitted(this.clicks);
    return new Float32Array(candidates.values.length).map((_, at) => clicks[candidates.values[at]]);
  }
}
