import type { Dataset } from '@newsloom/core';
import { countTestCases, type Split, type TestCounts } from '@newsloom/datasets';
import type { Run } from './run';

/** The content of results.json. */
export interface Results {
  formatVersion: 1;
  data: {
    name: string;
    generated: boolean;
    articles: number;
    /** Articles whose titles the text features were learned from. */
    fittedArticles: number;
    readers: number;
    triples: number;
    split: { method: Split['method']; train: number; validation: number; test: number };
    test: TestCounts;
    notes: string[];
  };
  environment: { node: string; threads: number; backend: string; kernels: string; peakMegabytes: number };
  runs: Run[];
}

export function describeData(
  { name, generated, catalogue, readerIds, notes }: Dataset,
  split: Split,
): Results['data'] {
  return {
    name,
    generated,
    articles: catalogue.articles.describedCount,
    fittedArticles: split.fittable.length,
    readers: readerIds.length,
    triples: catalogue.graph?.tails.length ?? 0,
    split: {
      method: split.method,
      train: split.train.ids.length,
      validation: split.validation.ids.length,
      test: split.test.ids.length,
    },
    test: countTestCases(split),
    notes,
  };
}
