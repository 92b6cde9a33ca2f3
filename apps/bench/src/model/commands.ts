import { InvalidArgumentError, Option, type Command } from 'commander';
import { dataOption, seedOption, threadsOption, wholeNumber, withCache, withModelOptions } from '../options';
import type { BackupOptions } from './backup';
import type { EraseOptions } from './erase';
import type { PredictOptions } from './predict';
import type { RecommendOptions } from './recommend';
import type { ServeOptions } from './serve';
import type { TrainOptions } from './train';

function list(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

const DATABASE =
  "a SQLite file or a postgres:// address; default: NEWSLOOM_DATABASE, or the model's path with .db added";

function repeated(value: string, values: string[] = []): string[] {
  return [...values, value];
}

function hours(text: string): number {
  // A timer cannot wait for much longer.
  if (Number(text) > 0 && Number(text) <= 500) return Number(text);
  throw new InvalidArgumentError('Expected a number above 0, up to 500.');
}

function fromModel(command: Command): Command {
  return command
    .requiredOption('--from <model>', 'a file that train wrote')
    .option('--config <file>', 'for the modules of your own parts, and the names of columns')
    .addOption(threadsOption());
}

/** The commands that make and use a trained model. */
export function addModelCommands(program: Command): void {
  withModelOptions(withCache(program.command('train')))
    .description('train one model on all of a log, and save it')
    .addOption(dataOption().conflicts(['from', 'database']))
    .option('--from <model>', 'instead of --data, learn from the database that this model is served with')
    .option('--database <name>', DATABASE)
    .option(
      '--days <count>',
      "learn from the database's latest so many days; default: 30",
      wholeNumber(1, 36_500),
    )
    .option('--if-no-worse', 'write it only if a replay of the latest events shows it no worse than --from')
    .option('--model <name>', "ours, or one of the config file's; default: that of --from, or boosted-live")
    .requiredOption('--out <model>', 'the file to write')
    .option('--config <file>', 'JSON with settings, named variants, and modules of your own parts')
    .addOption(seedOption())
    .addOption(threadsOption())
    .option('--json', 'print JSON')
    .action(async (options: TrainOptions) => (await import('./train')).train(options));
  fromModel(program.command('predict'))
    .description("write a MIND submission for a data set's last log")
    .requiredOption('--data <path>', 'a data set, whose log needs no labels')
    .requiredOption('--out <file>', 'the submission to write')
    .action(async (options: PredictOptions) => (await import('./predict')).predict(options));
  fromModel(program.command('recommend'))
    .description('show the best articles for one reader')
    .option('--history <ids>', 'the articles read, oldest first, separated by commas', list)
    .option('--reader <id>', 'a reader of the training log')
    .addOption(
      new Option('--like <id>', 'instead, show articles like this one').conflicts([
        'history',
        'reader',
        'candidates',
        'diversity',
        'explain',
      ]),
    )
    .option('--at <time>', 'default: just after the training log')
    .option('--top <count>', 'how many', wholeNumber(1, 1000), 10)
    .option('--candidates <ids>', 'default: the whole catalogue', list)
    .option('--category <names>', 'only these categories or subcategories', list)
    .option('--max-age <hours>', 'only articles published, or else first seen, so recently', Number)
    .option('--diversity <share>', 'from 0, the scores alone, to 1', Number)
    .option('--explain', 'give the reasons')
    .option('--json', 'print JSON')
    .action(async (options: RecommendOptions) => (await import('./recommend')).recommend(options));
  fromModel(program.command('serve'))
    .description('answer over HTTP, and take articles and clicks')
    .option('--host <address>', 'any other than loopback needs an API key', '127.0.0.1')
    .option('--port <number>', '0 for any free one', wholeNumber(0, 65_535), 8080)
    .option('--database <name>', DATABASE)
    .option('--origins <sites>', "whose pages may call with a reader's token, separated by commas", list)
    .option(
      '--arm <name=model[:share]>',
      'serve some of the readers from another model; may be repeated',
      repeated,
    )
    .option(
      '--retrain-hours <hours>',
      'train again so often, and replace the model if the result is no worse',
      hours,
    )
    .option('--retain-days <count>', 'delete older events; default: keep all', wholeNumber(1, 36_500))
    .addOption(
      new Option('--log-level <level>', 'debug logs every request')
        .choices(['debug', 'info', 'warn', 'error'])
        .default('info'),
    )
    .addOption(
      new Option('--api-key <key>', 'prefer the variable, which other users cannot see').env(
        'NEWSLOOM_API_KEY',
      ),
    )
    .action(async (options: ServeOptions) => (await import('./serve')).serve(options));
  fromModel(program.command('erase'))
    .description("remove readers and their clicks from a model's file")
    .option('--reader <id>', 'may be repeated', repeated)
    .option(
      '--database <name>',
      `every reader that the service has erased, also without --reader: ${DATABASE}`,
    )
    .action(async (options: EraseOptions) => (await import('./erase')).erase(options));
  program
    .command('backup')
    .description("copy a service's database while it runs, or restore such a copy")
    .option('--database <name>', 'a SQLite file or a postgres:// address; default: NEWSLOOM_DATABASE')
    .requiredOption('--out <name>', 'a new file, or the address of a new PostgreSQL database')
    .action(async (options: BackupOptions) => (await import('./backup')).backup(options));
}
