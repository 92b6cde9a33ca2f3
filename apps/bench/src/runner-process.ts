import { InputError, isInputError } from '@newsloom/core';
import { ExperimentContext, type Job, type JobResult, type JobRunner } from '@newsloom/evaluation';
import { fork, type ChildProcess } from 'node:child_process';
import { readConfig } from './config';
import { readData } from './data';
import { contextOptions } from './experiment';
import type { InputOptions } from './options';

/** The calls that the child process answers. */
interface Calls {
  open(options: InputOptions): Promise<string>;
  objection(job: Job): Promise<string | undefined>;
  run(job: Job): Promise<JobResult>;
}

interface Answer {
  value?: unknown;
  inputError?: string;
}

/** Runs in the child process, and answers the calls of a `RunnerProcess`. */
export function answerCalls(): void {
  let context: ExperimentContext;
  const calls: Calls = {
    async open(options) {
      const config = await readConfig(options.config);
      const dataset = await readData(options.data, config.data);
      context = await ExperimentContext.open(dataset, await contextOptions(options, config));
      return `${context.dataset.name} (${context.identity.data.slice(0, 12)})`;
    },
    objection: async (job) => context.objection(job),
    run: (job) => context.run(job),
  };
  process.on('disconnect', () => process.exit());
  process.on('message', async ([name, argument]: [keyof Calls, never]) => {
    const answer: Answer = await calls[name](argument).then(
      (value) => ({ value }),
      (error) => (isInputError(error) ? { inputError: error.message } : Promise.reject(error)),
    );
    if (process.connected) process.send?.(answer, () => undefined);
  });
}

/** Runs jobs in a child process, so that no model can keep the worker from renewing a job's lock. */
export class RunnerProcess implements JobRunner {
  private child?: ChildProcess;
  private waiting?: PromiseWithResolvers<Answer>;

  constructor(private readonly inputs: InputOptions) {}

  open(): Promise<string> {
    this.child = fork(process.argv[1], ['run-jobs'], {
      serialization: 'advanced',
      stdio: ['ignore', 2, 2, 'ipc'],
      // This process has already moved to the folder where npm was called, and the child must not move again.
      env: { ...process.env, npm_lifecycle_event: '' },
    })
      .on('message', (answer: Answer) => this.waiting?.resolve(answer))
      .on('error', (error) => this.waiting?.reject(error))
      .on('exit', (code, signal) => {
        this.child = undefined;
        this.waiting?.reject(new Error(`The process that ran it ended with ${signal ?? code}.`));
      });
    return this.call('open', this.inputs);
  }

  /** Every job starts with this call, so it replaces a child that has died. */
  async objection(job: Job): Promise<string | undefined> {
    if (!this.child) await this.open();
    return this.call('objection', job);
  }

  run(job: Job): Promise<JobResult> {
    return this.call('run', job);
  }

  close(): void {
    this.child?.kill();
  }

  private async call<Name extends keyof Calls>(
    name: Name,
    argument: Parameters<Calls[Name]>[0],
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    if (!this.child) throw new Error('The process that ran it has ended.');
    this.waiting = Promise.withResolvers();
    this.child.send([name, argument]);
    const { value, inputError } = await this.waiting.promise;
    if (inputError !== undefined) throw new InputError(inputError);
    return value as Awaited<ReturnType<Calls[Name]>>;
  }
}
