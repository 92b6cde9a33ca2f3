// The options that several commands share.
import { MAX_THREADS } from '@newsloom/kernels';
import { InvalidArgumentError, Option, type Command } from 'commander';
import envPaths from 'env-paths';

export const MAX_SEEDS = 1000;

/** What a run reads. A worker needs the same as its caller. */
export interface InputOptions {
  data?: string;
  config?: string;
  cache: string | false;
}

export interface ExperimentOptions extends InputOptions {
  replay?: boolean;
  seeds?: number;
  out?: string;
  threads?: number;
  backend: string;
  queue?: string;
  submission?: string[];
  json?: boolean;
}

export interface VariantOptions extends Omit<InputOptions, 'cache'> {
  models?: string;
  encoder?: string;
  newsEncoder?: string;
  userEncoder?: string;
  predictor?: string;
}

export type BenchOptions = ExperimentOptions & VariantOptions;

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}

export function threadsOption(): Option {
  return new Option('--threads <count>', 'default: every core').argParser(wholeNumber(1, MAX_THREADS));
}

export function seedOption(): Option {
  return new Option('--seed <number>', 'for the random draws')
    .argParser(wholeNumber(0, 2 ** 31 - 1))
    .default(1);
}

export function dataOption(): Option {
  return new Option(
    '--data <path>',
    'a folder or a zip of articles and events, or of MIND, EB-NeRD, Bing News or NeMig; default: a generated newsroom',
  );
}

export function configOption(): Option {
  return new Option('--config <file>', 'JSON whose data section names the columns');
}

export function withCache(command: Command): Command {
  return command
    .addOption(
      new Option('--cache <folder>', 'where features are kept')
        .env('NEWSLOOM_CACHE')
        .default(envPaths('newsloom', { suffix: '' }).cache),
    )
    .option('--no-cache', 'compute features afresh and keep none');
}

export function encoderOption(): Option {
  return new Option(
    '--encoder <name>',
    'a pretrained sentence encoder in place of doc2vec: a name on Hugging Face, or a folder',
  );
}

export function withModelOptions(command: Command): Command {
  return command
    .addOption(encoderOption())
    .option('--news-encoder <name>', "replace each neural model's news encoder")
    .option('--user-encoder <name>', "replace each neural model's user encoder")
    .option('--predictor <name>', "replace each neural model's predictor");
}

export function withExperimentOptions(command: Command, defaultSeeds: number): Command {
  return withCache(command)
    .addOption(dataOption())
    .option(
      '--seeds <count>',
      `run each model with the seeds 1 to this; default: ${defaultSeeds}`,
      wholeNumber(1, MAX_SEEDS),
    )
    .option('--out <folder>', 'the same command resumes there; default: a folder of its own under results/')
    .addOption(threadsOption())
    .addOption(
      new Option('--backend <name>', 'what the neural parts run on')
        .choices(['simd', 'tensorflow'])
        .default('simd'),
    )
    .option('--config <file>', 'JSON with settings, named variants, searches, and modules of your own parts')
    .option('--queue <url>', 'hand the runs to workers, through a Redis at redis://…')
    .option('--json', 'print results.json instead of tables');
}
