// Times our packages beside their peers. docs/benchmarks.md has the method.
import { checkChoice, fingerprint } from '@newsloom/core';
import { enableFastMath } from '@newsloom/kernels';
import { program } from 'commander';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { checkGensimOpensOurFiles, FEATURE_JOBS, type Contest } from './jobs';
import { NETWORK_JOBS } from './network-jobs';
import { RANKING_JOBS } from './ranking-jobs';
import { SEMANTIC_JOBS } from './semantic-jobs';
import { TEXT_JOBS } from './text-jobs';
import { TREE_JOBS } from './tree-jobs';
import { Runner, type Runtime } from './runner';
import type { Measurement, Task } from './task';

type Outcome = Measurement & { quality: Record<string, number> };

const JOBS = {
  ...FEATURE_JOBS,
  ...NETWORK_JOBS,
  ...SEMANTIC_JOBS,
  ...RANKING_JOBS,
  ...TREE_JOBS,
  ...TEXT_JOBS,
};
const numbers = (text: string): number[] => text.split(',').map(Number);
const options = program
  .option(
    '--data <folder>',
    'holds mind-sample/, text/ and link-prediction/',
    process.env.NEWSLOOM_DATA ?? '../shared/data',
  )
  .option('--jobs <names>', 'separated by commas', (text) => text.split(','), Object.keys(JOBS))
  .option('--sizes <factors>', 'shares or whole multiples of the real inputs, such as 0.1,1,10', numbers, [1])
  .option('--rounds <count>', 'the median of this many runs is reported', Number, 3)
  .option('--threads <count>', 'for both sides', Number, availableParallelism())
  .option('--no-peers', 'time our side only')
  .parse()
  .opts<{
    data: string;
    jobs: string[];
    sizes: number[];
    rounds: number;
    threads: number;
    peers: boolean;
  }>();

enableFastMath();
const runner = new Runner(options.threads);
/** Two jobs that share a peer's task share its runs. */
const outcomes = new Map<string, Outcome>();
/** Our side repeats exactly, so its output is judged once. */
const verdicts = new Map<string, Record<string, number>>();

function median(values: number[]): number {
  return values.sort((left, right) => left - right)[values.length >> 1];
}

/** Each round runs every contender once, so that the machine's moods fall on all alike. */
function compete(name: string, { label, ours, peers, judge }: Contest, isReal: boolean): void {
  const contenders = [
    ...(options.peers ? peers : []),
    { name: 'newsloom', runtime: 'node' as const, task: ours },
  ];
  // The next round overwrites this one's output, so it is judged at once.
  const judged = (runtime: Runtime, task: Task): Outcome => {
    const { output, ...measurement } = runner.run(runtime, task);
    const content = fingerprint({ task, output: new Uint8Array(readFileSync(output)) });
    const quality = verdicts.get(content) ?? (isReal ? judge(output, task) : {});
    verdicts.set(content, quality);
    return { ...measurement, quality };
  };
  const runs = contenders.map(() => [] as Outcome[]);
  for (let round = 0; round < options.rounds; round++) {
    contenders.forEach(({ name: contender, runtime, task }, index) => {
      const key = fingerprint({ runtime, task, round });
      const outcome = outcomes.get(key) ?? judged(runtime, task);
      outcomes.set(key, outcome);
      runs[index].push(outcome);
      console.error(
        `${name}, ${label}, round ${round + 1}: ${contender} took ${outcome.seconds.toFixed(2)} s`,
      );
    });
  }
  const seconds = runs.map((own) => median(own.map((run) => run.seconds)));
  const peerCount = contenders.length - 1;
  contenders.forEach(({ name: contender }, index) => {
    const own = runs[index];
    const speedUp =
      index >= peerCount && peerCount > 0
        ? seconds
            .slice(0, peerCount)
            .map((theirs) => `${(theirs / seconds[index]).toFixed(1)}×`)
            .join(', ')
        : '';
    const quality = Object.keys(own[0].quality).map(
      (measure) => `${measure} ${Number(median(own.map((run) => run.quality[measure])).toFixed(4))}`,
    );
    const megabytes = Math.round(median(own.map((run) => run.megabytes)));
    console.log(
      `| ${[name, label, contender, seconds[index].toPrecision(3), speedUp, megabytes, quality.join(', ')].join(' | ')} |`,
    );
  });
}

const jobs = options.jobs.map((name) => checkChoice('job', name, Object.keys(JOBS)));
if (options.peers && jobs.includes('titles')) await checkGensimOpensOurFiles(runner);
console.log(
  '| Job | Input | Run by | Seconds | Against each peer | Peak MB | Quality |\n|---|---|---|--:|--:|--:|---|',
);
for (const name of jobs) {
  for (const size of options.sizes) {
    const contest = await JOBS[name]({ runner, data: options.data, size });
    if (contest) compete(name, contest, size <= 1);
  }
}
