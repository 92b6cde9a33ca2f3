import { InputError, isInputError } from '@newsloom/core';
import { fork, type ChildProcess } from 'node:child_process';
import { readConfig } from '../config';
import type { Job, Result } from './job';
import { Laboratory, type LaboratoryOptions } from './laboratory';

export interface RunnerOptions extends LaboratoryOptions {
  config?: string;
}

/** The calls that the process answers. */
interface Calls {
  open(options: RunnerOptions): Promise<string>;
  objection(job: Job): Promise<string | undefined>;
  run(job: Job): Promise<Result>;
}

interface Answer {
  value?: unknown;
  mistake?: string;
}

/** The other side of a `RunnerProcess`. */
export function answerCalls(): void {
  let laboratory: Laboratory;
  const calls: Calls = {
    async open(options) {
      laboratory = await Laboratory.open(options, await readConfig(options.config));
      return `${laboratory.dataset.name} (${laboratory.setup.data.slice(0, 12)})`;
    },
    objection: async (job) => laboratory.objection(job),
    run: (job) => laboratory.run(job),
  };
  process.on('disconnect', () => process.exit());
  process.on('message', async ([name, argument]: [keyof Calls, never]) => {
    const answer: Answer = await calls[name](argument).then(
      (value) => ({ value }),
      (error) => (isInputError(error) ? { mistake: error.message } : Promise.reject(error)),
    );
    if (process.connected) process.send?.(answer, () => undefined);
  });
}

/** Runs jobs in a process of its own, so that no model can keep the worker from renewing a job's lock. */
export class RunnerProcess {
  hasEnded: boolean = false;
  private readonly child: ChildProcess = fork(process.argv[1], ['run-jobs'], {
    serialization: 'advanced',
    stdio: ['ignore', 2, 2, 'ipc'],
    // This process has left npm's folder already.
    env: { ...process.env, npm_lifecycle_event: '' },
  });
  private waiting?: { resolve(answer: Answer): void; reject(error: Error): void };

  constructor() {
    this.child.on('message', (answer: Answer) => this.waiting?.resolve(answer));
    this.child.on('error', (error) => this.waiting?.reject(error));
    this.child.on('exit', (code, signal) => {
      this.hasEnded = true;
      this.waiting?.reject(new Error(`The process that ran it ended with ${signal ?? code}.`));
    });
  }

  async call<Name extends keyof Calls>(
    name: Name,
    argument: Parameters<Calls[Name]>[0],
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    const { value, mistake } = await new Promise<Answer>((resolve, reject) => {
      this.waiting = { resolve, reject };
      this.child.send([name, argument]);
    });
    if (mistake !== undefined) throw new InputError(mistake);
    return value as Awaited<ReturnType<Calls[Name]>>;
  }

  end(): void {
    this.child.kill();
  }
}
