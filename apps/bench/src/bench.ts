import { writeAtomically } from '@newsloom/core';
import { splitDataset, writeSubmission, writeTruth } from '@newsloom/datasets';
import { kernelIdentity, threadCount } from '@newsloom/kernels';
import { join } from 'node:path';
import { readConfig } from '../config';
import { readData } from '../data';
import { prepareFolder } from '../output';
import { progress } from '../progress';
import { loadTensorflow } from './backend';
import { reportPage } from './report';
import { describeData, type Results } from './results';
import { runnable, runVariant, type Outcome } from './run';
import { judgeSubmissions } from './submissions';
import { summarise } from './summary';
import { terminalSummary } from './table';
import { chooseVariants, type VariantOptions } from './variants';

export interface BenchOptions extends VariantOptions {
  data?: string;
  seeds: number;
  out?: string;
  threads?: number;
  backend: string;
  cache: string | false;
  submission?: string[];
  json?: boolean;
}

export async function bench(options: BenchOptions): Promise<void> {
  const { backend } = options;
  const threads = threadCount(options.threads);
  if (backend === 'tensorflow') loadTensorflow(threads);
  const config = await readConfig(options.config);
  const asked = chooseVariants(options, config);
  const controls = { threads, onProgress: progress.update };
  const dataset = await readData(options.data, { ...config.data, ...controls });
  const split = splitDataset(dataset);
  const { kept: variants, notes } = await runnable(asked, split);
  dataset.notes.push(...notes);
  const submitted = await judgeSubmissions(
    options.submission ?? [],
    split.test,
    variants.map(({ name }) => name),
  );
  const folder = await prepareFolder(options.out);

  const finished: Outcome[] = [];
  for (let seed = 1; seed <= options.seeds; seed++) {
    for (const variant of variants) {
      progress.subject = `${variant.name}, seed ${seed}:`;
      const outcome = await runVariant(
        variant,
        split,
        { seed, backend, cacheFolder: options.cache || undefined },
        controls,
      );
      finished.push(outcome);
      progress.say(`${progress.subject} test AUC ${outcome.run.test.auc.toFixed(4)}`);
    }
  }

  finished.push(...submitted);
  const results: Results = {
    formatVersion: 1,
    data: describeData(dataset, split),
    environment: {
      node: process.versions.node,
      threads,
      backend,
      kernels: kernelIdentity(),
      peakMegabytes: Math.round(process.resourceUsage().maxRSS / 1024),
    },
    runs: finished.map(({ run }) => run),
  };
  const summary = summarise(results);
  const json = JSON.stringify(results, null, 2);
  for (const { run, ranks } of finished)
    await writeSubmission(join(folder, 'predictions', `${run.model}-${run.seed}.txt`), split.test, ranks);
  await writeTruth(join(folder, 'truth.txt'), split.test);
  await writeAtomically(join(folder, 'report.html'), reportPage(results, summary));
  await writeAtomically(join(folder, 'results.json'), `${json}\n`);
  console.log(options.json ? json : terminalSummary(dataset.name, summary));
  progress.say(`Wrote results.json, report.html, truth.txt and predictions/ to ${folder}`);
}
