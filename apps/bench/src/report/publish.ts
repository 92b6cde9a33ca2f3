import { writeAtomically } from '@newsloom/core';
import { writeSubmission, writeTruth } from '@newsloom/datasets';
import { analyse, Statistics, type Experiment } from '@newsloom/evaluation';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { page } from '../html';
import type { BenchOptions } from '../options';
import { progress } from '../progress';
import { oneLine } from '../text';
import { factsOf, warningsOf } from './facts';
import { FORMATS, terminalTable } from './formats';
import { resultsOf } from './results';
import { reportBody, sectionsOf, type Section } from './sections';
import { QUESTIONS, servedTables, writeServed } from './served';
import type { Table } from './table';
import { leaderboards } from './tables';

/** What an experiment adds to the usual report. */
export interface Study {
  /** The rows of the leaderboard. */
  featured: string[];
  sections: Section[];
  printed: Table[];
  results: Record<string, unknown>;
}

/** Writes an experiment's files, prints its summary, and sets the exit code. */
export async function publish(
  command: string,
  experiment: Experiment,
  options: BenchOptions,
  examine?: (statistics: Statistics) => Promise<Study>,
): Promise<void> {
  const { context, folder = '', rows, failures } = experiment;
  const { dataset, split } = context;
  if (failures.length > 0) process.exitCode = failures.every(({ isInputError }) => isInputError) ? 2 : 1;
  if (rows.length === 0) return progress.say('newsloom: no run finished.');
  progress.update({ stage: 'Reporting', done: 0, total: 1 });
  const statistics = new Statistics(experiment);
  const study = await examine?.(statistics);
  const analysis = await analyse(
    experiment,
    statistics,
    rows.filter(({ name }) => study?.featured.includes(name) ?? true),
  );
  const results = resultsOf(command, experiment, analysis, options);
  const sections = [
    ...(study?.sections ?? []),
    ...sectionsOf(results, analysis, split.catalogue.articles.titles),
  ];
  const title = `Test results on ${dataset.name}`;
  const json = JSON.stringify({ ...results, ...study?.results }, null, 2);

  // results.json comes last, and marks the folder as finished.
  await rm(join(folder, 'results.json'), { force: true });
  for (const { name, runs, load } of rows)
    for (const { seed } of runs) {
      const { ranks, served } = await load(seed);
      await writeSubmission(join(folder, 'predictions', `${name}-${seed}.txt`), split.test, ranks);
      if (served) await writeServed(join(folder, 'served', `${name}-${seed}.jsonl`), context, served.lists);
    }
  await writeTruth(join(folder, 'truth.txt'), split.test);
  for (const table of sections.flatMap(({ tables = [], folded = [] }) => [...tables, ...folded]))
    for (const [extension, format] of Object.entries(FORMATS))
      await writeAtomically(join(folder, 'tables', `${table.id}.${extension}`), format(table));
  await writeAtomically(join(folder, 'report.html'), page(title, reportBody(warningsOf(results), sections)));
  await writeAtomically(join(folder, 'results.json'), `${json}\n`);

  const boards = leaderboards(results);
  const lines = [boards[0]?.note ?? '', ...factsOf(results), ...warningsOf(results)].map(oneLine);
  const served = servedTables(results).flatMap((table) => [
    QUESTIONS.served,
    terminalTable(table),
    table.note,
    '',
    QUESTIONS.logged,
  ]);
  console.log(
    options.json
      ? json
      : [
          oneLine(title),
          ...served,
          ...[...boards, ...(study?.printed ?? [])].map(terminalTable),
          ...lines,
        ].join('\n'),
  );
  progress.say(
    `Wrote results.json, report.html, truth.txt, predictions/${results.replay ? ', served/' : ''} and tables/ to ${folder}`,
  );
}
