import type { Dataset } from '@newsloom/core';
import {
  countTestCases,
  describeSplit,
  type Split,
  type SplitSizes,
  type TestCounts,
} from '@newsloom/datasets';
import type { Run } from './run';

/** The content of results.json. */
export interface Results {
  formatVersion: 1;
  data: {
    name: string;
    generated: boolean;
    candidates: Dataset['candidates'];
    articles: number;
    /** Articles whose titles the text features were learned from. */
    fittedArticles: number;
    readers: number;
    triples: number;
    split: SplitSizes;
    test: TestCounts;
    notes: string[];
  };
  environment: { node: string; threads: number; backend: string; kernels: string; peakMegabytes: number };
  runs: Run[];
}

export function describeData(
  { name, generated, candidates, catalogue, readerIds, notes }: Dataset,
  split: Split,
): Results['data'] {
  return {
    name,
    generated,
    candidates,
    articles: catalogue.articles.describedCount,
    fittedArticles: split.fittable.length,
    readers: readerIds.length,
    triples: catalogue.graph?.tails.length ?? 0,
    split: describeSplit(split),
    test: countTestCases(split),
    notes,
  };
}
