import { fingerprint } from '@newsloom/core';
import { buildSync } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PEERS_FOLDER, python, tfjsNode } from './install';
import type { Measurement, Task } from './task';

export type Runtime = 'python' | 'node';

const WORK = join(PEERS_FOLDER, 'work');
const NETWORK_JOBS = ['prepare', 'train', 'step'];

export class Runner {
  constructor(private readonly threads: number) {
    mkdirSync(WORK, { recursive: true });
    buildSync({
      entryPoints: ['tools/peers/ours.ts', 'tools/peers/networks.ts'],
      bundle: true,
      format: 'esm',
      packages: 'external',
      tsconfigRaw: {},
      outdir: WORK,
      outExtension: { '.js': '.mjs' },
    });
  }

  /** Stores an input under a name that follows its content. */
  store(content: unknown): string {
    const path = join(WORK, `${fingerprint(content)}.input`);
    if (!existsSync(path))
      writeFileSync(
        path,
        content instanceof Float32Array || content instanceof Int32Array ? content : JSON.stringify(content),
      );
    return path;
  }

  /** Runs a task in a process of its own. */
  run(runtime: Runtime, given: Task): Measurement & { output: string } {
    const task = { threads: this.threads, seed: 1, output: this.pathFor(runtime, given), ...given };
    const file = join(WORK, 'task.json');
    writeFileSync(file, JSON.stringify({ ...task, output: `${task.output}.part` }));
    const limits = ['OMP', 'OPENBLAS', 'MKL', 'NUMBA'].map((library) => [
      `${library}_NUM_THREADS`,
      String(this.threads),
    ]);
    // A forced OPENBLAS_CORETYPE would hold the peers to slower kernels.
    const env = {
      ...process.env,
      ...Object.fromEntries(limits),
      OPENBLAS_CORETYPE: undefined,
      OPENBLAS_L2_SIZE: undefined,
      NODE_PATH: task.library === 'tensorflow' ? tfjsNode() : undefined,
    };
    const isNetwork = NETWORK_JOBS.includes(task.job);
    const [program, script] =
      runtime === 'python'
        ? [python(), `tools/peers/${isNetwork ? 'networks' : 'peers'}.py`]
        : [process.execPath, join(WORK, isNetwork ? 'networks.mjs' : 'ours.mjs')];
    // A child starts from its parent's peak memory, so a small shell stands between.
    const printed = execFileSync('sh', ['-c', '"$@"; exit $?', 'sh', program, script, file], {
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
    renameSync(`${task.output}.part`, task.output);
    return { ...(JSON.parse(printed) as Measurement), output: task.output };
  }

  /** A Python task's output as the input of other jobs, from an earlier run if there was one. */
  prepared(task: Task): string {
    const path = this.pathFor('python', task);
    return existsSync(path) ? path : this.run('python', task).output;
  }

  private pathFor(runtime: Runtime, task: Task): string {
    return join(WORK, `${fingerprint({ runtime, task })}.output`);
  }
}
