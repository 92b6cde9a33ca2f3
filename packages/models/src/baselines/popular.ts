import { clicksOf, type FitReport, type Recommender, type Requests, type TrainingData } from '@newsloom/core';
import { fitted } from '../model';

/** An article's clicks in the training log. Articles that are new since then all tie at 0. */
export class PopularRecommender implements Recommender {
  readonly ignoresHistory: boolean = true;
  private clicks?: Float32Array;

  async fit({ catalogue, train }: TrainingData): Promise<FitReport> {
    const began = performance.now();
    this.clicks = clicksOf(train, catalogue.articles.ids.length);
    return { featureSeconds: 0, fitSeconds: (performance.now() - began) / 1000, notes: [] };
  }

  async score({ candidates }: Requests): Promise<Float32Array> {
    const clicks = fitted(this.clicks);
    return new Float32Array(candidates.values.length).map((_, at) => clicks[candidates.values[at]] ?? 0);
  }

  snapshot(): Float32Array {
    return fitted(this.clicks);
  }

  restore(clicks: Float32Array): void {
    this.clicks = clicks;
  }

  update(): void {}
}
