import { join } from 'node:path';
import type { Contest, Job, Setting } from './jobs';
import { readMatrix, type Task } from './task';

const PRESETS = ['nrteh', 'nrms', 'lstur', 'dkn'];
const prepared = new Map<string, string>();

/** The model's first weights, its features and its batches of real clicks, written once for all contenders. */
function inputFor({ runner, data }: Setting, preset: string): string {
  if (!prepared.has(preset))
    prepared.set(
      preset,
      runner.run('node', { job: 'prepare', preset, input: join(data, 'mind-sample') }).output,
    );
  return prepared.get(preset) as string;
}

/** Both jobs give the loss on the first batch without dropout, which shows that all sides compute the same model. */
const judge: Contest['judge'] = (output) => ({ 'first loss': readMatrix(output, 1).data[0] });

/** Seconds for 1,000 clicks, with batches prepared on the clock. */
function train(preset: string): Job {
  return async (setting) => {
    if (setting.size !== 1) return undefined;
    const ours: Task = { job: 'train', preset, input: inputFor(setting, preset) };
    const peers = [
      { name: 'PyTorch, the usual way', task: { ...ours, library: 'usual' } },
      { name: 'PyTorch, with our savings', task: { ...ours, library: 'saving' } },
    ];
    return {
      label: '1,000 clicks',
      ours,
      peers: peers.map((peer) => ({ ...peer, runtime: 'python' })),
      judge,
    };
  };
}

/** Seconds for one step. PyTorch has our savings, and its index tensors are made beforehand. */
function step(preset: string): Job {
  return async (setting) => {
    if (setting.size !== 1) return undefined;
    const ours: Task = { job: 'step', preset, input: inputFor(setting, preset) };
    const peers: Contest['peers'] = [
      { name: 'PyTorch', runtime: 'python', task: { ...ours, library: 'saving' } },
      { name: 'tfjs-node', runtime: 'node', task: { ...ours, library: 'tensorflow' } },
    ];
    return { label: '64 impressions', ours, peers, judge };
  };
}

export const NETWORK_JOBS: Record<string, Job> = Object.fromEntries([
  ...PRESETS.map((preset) => [`train-${preset}`, train(preset)]),
  ...PRESETS.map((preset) => [`step-${preset}`, step(preset)]),
]);
