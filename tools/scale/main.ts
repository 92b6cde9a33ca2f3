// Runs nrteh from files to report on a generated data set, and times each stage. docs/benchmarks.md has the method.
import { checkChoice } from '@newsloom/core';
import { writeMind } from '@newsloom/datasets';
import { program } from 'commander';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PEERS_FOLDER } from '../peers/install';
import { generateShape, SHAPES, type Shape } from './inputs';

const options = program
  .option('--shape <name>', Object.keys(SHAPES).join(' or '), 'paper')
  .option('--size <factor>', 'a share of it', Number, 1)
  .option('--epochs <count>', "default: the preset's", Number)
  .option('--node <path>', 'that runs the bench', process.execPath)
  .option('--data-only', 'write the data set, and print its folder')
  .parse()
  .opts<{ shape: string; size: number; epochs?: number; node: string; dataOnly?: boolean }>();

const shape = SHAPES[checkChoice('shape', options.shape, Object.keys(SHAPES) as (keyof typeof SHAPES)[])];
const data = join(PEERS_FOLDER, 'work', `${options.shape}-${options.size}`);
if (!existsSync(data)) {
  const sizes = Object.entries(shape).map(([name, count]) => [name, Math.round(count * options.size)]);
  await writeMind(`${data}.part`, generateShape(Object.fromEntries(sizes) as unknown as Shape));
  renameSync(`${data}.part`, data);
}
console.log(data);
if (options.dataOnly) process.exit();

const folder = mkdtempSync(join(tmpdir(), 'newsloom-scale-'));
const config = join(folder, 'epochs.json');
writeFileSync(config, JSON.stringify({ training: { epochs: options.epochs } }));
const words = [
  'bench',
  '--data',
  data,
  '--models',
  'nrteh',
  '--config',
  config,
  '--no-cache',
  '--out',
  join(folder, 'out'),
  '--json',
];
const began = performance.now();
const { status, stdout, stderr } = spawnSync(options.node, ['apps/bench/dist/main.js', ...words], {
  env: { ...process.env, NODE_DEBUG: 'newsloom' },
  encoding: 'utf8',
  maxBuffer: 2 ** 28,
});
const total = (performance.now() - began) / 1000;
rmSync(folder, { recursive: true });
if (status !== 0) throw new Error(stderr);

const starts = Array.from(stderr.matchAll(/^NEWSLOOM \d+: (.+) at ([\d.]+) s, (\d+) MB/gm));
console.log('| Stage | Seconds | MB at its start |\n|---|--:|--:|');
starts.forEach(([, stage, start, megabytes], at) =>
  console.log(
    `| ${stage} | ${(Number(starts[at + 1]?.[2] ?? total) - Number(start)).toFixed(1)} | ${megabytes} |`,
  ),
);
const { data: read, environment, runs } = JSON.parse(stdout);
console.log(
  `${read.readers} readers, ${read.articles} articles, ${read.triples} triples, split ${JSON.stringify(read.split)}.`,
);
console.log(
  `${total.toFixed(0)} s in all, and ${environment.peakMegabytes} MB at most. Seconds: ${JSON.stringify(runs[0].seconds)}.`,
);
