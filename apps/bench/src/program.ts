import { Command, Option } from 'commander';
import { version } from '../package.json';
import type { ExportOptions } from './export';
import type { GraphOptions } from './graph';
import type { InspectOptions } from './inspect';
import type { LinkOptions } from './link';
import type { ListOptions } from './list';
import { addModelCommands } from './model/commands';
import {
  configOption,
  dataOption,
  encoderOption,
  seedOption,
  threadsOption,
  wholeNumber,
  withCache,
  withExperimentOptions,
  withModelOptions,
  type BenchOptions,
  type ExperimentOptions,
} from './options';
import type { ScoreOptions } from './score';
import type { TopicsOptions } from './topics/command';
import type { WorkerOptions } from './worker';

/** Each command loads its code when it runs, so that none waits for another's libraries. */
export function createProgram(): Command {
  const program = new Command('newsloom')
    .description('Knowledge-aware news recommendation.')
    .version(version)
    .exitOverride();
  withModelOptions(withExperimentOptions(program.command('bench'), 1))
    .description('train models on a click log and compare them')
    .option(
      '--models <names>',
      "separated by commas, or all; default: the config file's, or all; without --data, the quick ones",
    )
    .option(
      '--submission <[name=]file>',
      'add a row from a MIND submission file on the split that `export` writes; may be repeated',
      (file: string, files: string[] = []) => [...files, file],
    )
    .option('--no-replay', 'measure the logged lists alone, and not those that the models would serve')
    .action(async (options: BenchOptions) => (await import('./bench')).bench(options));
  withExperimentOptions(program.command('reproduce'), 10)
    .description("run the NRTEH paper's experiments, and judge its claims on this data")
    .action(async (options: ExperimentOptions) => (await import('./reproduce/command')).reproduce(options));
  withCache(program.command('worker'))
    .description('take the runs that bench or reproduce put on a queue')
    .requiredOption('--queue <url>', 'the Redis, such as redis://127.0.0.1:6379')
    .addOption(dataOption())
    .option('--config <file>', "the experiment's, if it names columns, files or modules")
    .option(
      '--lock <seconds>',
      'a run goes to another worker when this one is silent for so long',
      wholeNumber(1, 3600),
      30,
    )
    .action(async (options: WorkerOptions) => (await import('./worker')).worker(options));
  program
    .command('run-jobs', { hidden: true })
    .action(async () => (await import('./runner-process')).answerCalls());
  program
    .command('score')
    .description('rate a MIND submission file against a log')
    .argument('[file]', 'the submission')
    .option('--submission <file>', 'the same, as an option')
    .option('--data <path>', 'a data set, a behaviors.tsv or a truth file; default: the generated newsroom')
    .addOption(configOption())
    .option('--json', 'print JSON instead of a table')
    .action(async (file: string | undefined, options: ScoreOptions) =>
      (await import('./score')).score(file, options),
    );
  addModelCommands(program);
  program
    .command('inspect')
    .description("show a data set's size, split and coverage, and anything suspicious")
    .addOption(dataOption())
    .addOption(configOption())
    .option('--json', 'print JSON instead of a table')
    .action(async (options: InspectOptions) => (await import('./inspect')).inspect(options));
  program
    .command('link')
    .description('find the entities in titles that have none')
    .requiredOption('--data <path>', 'a data set, or one articles file')
    .requiredOption('--out <file>', "a new .jsonl file, or a .tsv for MIND's format")
    .option('--labels <file>', "ids and names, besides the data set's own")
    .option('--graph <file>', "triples, besides the data set's own; RDF may hold the labels too")
    .option('--annotated <path>', 'articles that have entities, to learn names from')
    .option('--threshold <likelihood>', 'from 0 to 1; lower finds more; default: 0.35', Number)
    .addOption(configOption())
    .action(async (options: LinkOptions) => (await import('./link')).link(options));
  program
    .command('graph')
    .description("write graph.tsv.gz and labels.tsv for the articles' entities, from Wikidata")
    .requiredOption('--data <path>', 'a data set, or one articles file')
    .requiredOption('--out <folder>', "usually the data set's own; the same command resumes there")
    .addOption(
      new Option('--dump <file>', 'a Wikidata dump in N-Triples, gzipped or not').conflicts('endpoint'),
    )
    .option('--endpoint <url>', 'a SPARQL endpoint that has Wikidata')
    .option('--contact <text>', 'your e-mail address or page, which Wikimedia requires in the User-Agent')
    .option('--hops <count>', 'how far to go from the entities', wholeNumber(1, 8), 2)
    .option('--language <code>', 'of the labels and aliases', 'en')
    .option('--batch-size <count>', 'entities in one query; default: 200', wholeNumber(1, 10_000))
    .addOption(configOption())
    .option('--json', 'print the counts as JSON')
    .action(async (options: GraphOptions) => (await import('./graph')).graph(options));
  program
    .command('list')
    .description('show the models, their parts, and every option')
    .option('--config <file>', "also show the parts of this file's modules")
    .option('--json', 'print JSON instead of tables')
    .action(async (options: ListOptions) => (await import('./list')).list(options));
  program
    .command('export')
    .description("write the bench's split in MIND's format, for a model that runs elsewhere")
    .addOption(dataOption())
    .option('--out <folder>', 'an empty or new folder; default: a new one under results/')
    .addOption(configOption())
    .action(async (options: ExportOptions) => (await import('./export')).exportSplit(options));
  withCache(program.command('topics'))
    .description('find the topics among articles, and draw a map of them')
    .requiredOption(
      '--data <path>',
      "a data set's folder, or a CSV, TSV, JSON, JSON Lines, Parquet or text file",
    )
    .option('--out <folder>', 'default: a new folder under results/')
    .option('--topics <count>', 'merge down to this many', wholeNumber(1, 2 ** 31 - 1))
    .option('--min-size <count>', 'the fewest distinct titles that make a topic', wholeNumber(2, 1000), 15)
    .addOption(encoderOption())
    .option('--title-column <name>', 'default: title, headline or text')
    .option('--id-column <name>', 'default: a usual name, such as id or article_id')
    .addOption(seedOption())
    .addOption(threadsOption())
    .option('--json', 'print topics.json instead of the largest topics')
    .action(async (options: TopicsOptions) => (await import('./topics/command')).topics(options));
  return program;
}

/** With no command, or with options alone, the bench runs. */
export function withCommand(words: string[]): string[] {
  const isForProgram = /^([^-]|-h$|--help$|-V$|--version$)/.test(words[0] ?? '');
  return isForProgram ? words : ['bench', ...words];
}
