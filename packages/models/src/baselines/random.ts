import { mixSeeds, owners, type FitReport, type Recommender, type Requests } from '@newsloom/core';

/** Chance. A score depends on the reader, the time and the article alone. */
export class RandomRecommender implements Recommender {
  readonly ignoresHistory: boolean = true;

  constructor(private readonly options: { seed: number }) {}

  async fit(): Promise<FitReport> {
    return { featureSeconds: 0, fitSeconds: 0, notes: [] };
  }

  snapshot(): void {}

  restore(): void {}

  update(): void {}

  async score({ readers, times, candidates }: Requests): Promise<Float32Array> {
    const requestOf = owners(candidates.offsets);
    return new Float32Array(requestOf.length).map((_, at) => {
      const request = requestOf[at];
      return (
        mixSeeds(
          this.options.seed,
          readers[request],
          Math.floor(times[request] / 1000) || 0,
          candidates.values[at],
        ) /
        2 ** 32
      );
    });
  }
}
