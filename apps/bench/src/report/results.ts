import type { Dataset } from '@newsloom/core';
import {
  countTestCases,
  describeSplit,
  suspicionsOf,
  type SplitSizes,
  type TestCounts,
} from '@newsloom/datasets';
import type { Analysis, Experiment } from '@newsloom/evaluation';
import { NETWORK_SLOTS } from '@newsloom/models';
import { basename } from 'node:path';
import type { BenchOptions } from '../options';

/** The content of results.json. */
export interface Results
  extends Omit<Analysis, 'examples' | 'map'>, Pick<Experiment, 'searches' | 'failures'> {
  formatVersion: 1;
  data: {
    name: string;
    generated: boolean;
    candidates: Dataset['candidates'];
    articles: number;
    /** Articles whose titles the text features were learned from. */
    fittedArticles: number;
    /** Articles that were not learned from only because they have no date and no log names them. */
    undatedArticles: number;
    readers: number;
    triples: number;
    split: SplitSizes;
    test: TestCounts;
    checksums: Record<string, string>;
    notes: string[];
    suspicions: string[];
  };
  environment: Experiment['controls'] & {
    command: string;
    newsloom: string;
    node: string;
    kernels: string;
    peakMegabytes: number;
  };
}

/** The call again, without this machine's folders or the queue's address. */
function commandLine(command: string, { controls }: Experiment, options: BenchOptions): string {
  const { data, config, models, submission = [] } = options;
  const given = [
    ...Object.entries({
      data: data && basename(data),
      config: config && basename(config),
      models,
      ...controls,
    }),
    ...NETWORK_SLOTS.map((slot) => [
      slot.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`),
      options[slot],
    ]),
    ...submission.map((argument) => ['submission', argument.replace(/(^[\w.-]+=|^).*[\\/]/, '$1')]),
  ];
  const quoted = (word: string): string =>
    /^[\w.,=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  const words = given.flatMap(([option, value]) =>
    value === undefined ? [] : [`--${option}`, quoted(String(value))],
  );
  return ['newsloom', command, ...words, ...(options.replay === false ? ['--no-replay'] : [])].join(' ');
}

export function resultsOf(
  command: string,
  experiment: Experiment,
  analysis: Analysis,
  options: BenchOptions,
): Results {
  const { context, controls, searches, failures } = experiment;
  const { dataset, split, checksums, identity } = context;
  const { name, generated, candidates, catalogue, readerIds, notes } = dataset;
  const { lead, leaderboard, comparisons, slices, runs, replay } = analysis;
  return {
    formatVersion: 1,
    data: {
      name,
      generated,
      candidates,
      articles: catalogue.articles.describedCount,
      fittedArticles: split.fittable.length,
      undatedArticles: split.undatedLeftOut,
      readers: readerIds.length,
      triples: catalogue.graph?.tails.length ?? 0,
      split: describeSplit(split),
      test: countTestCases(split),
      checksums,
      notes,
      suspicions: suspicionsOf(dataset, split),
    },
    environment: {
      command: commandLine(command, experiment, options),
      newsloom: identity.code,
      node: process.versions.node,
      ...controls,
      kernels: identity.kernels,
      peakMegabytes: Math.round(process.resourceUsage().maxRSS / 1024),
    },
    ...{ runs, failures, searches, lead, leaderboard, comparisons, slices, replay },
  };
}
