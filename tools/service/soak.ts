// Two services on one PostgreSQL, under load while things go wrong. docs/benchmarks.md has the method.
import { Random } from '@newsloom/core';
import { entriesOf, openStore } from '@newsloom/storage';
import { program } from 'commander';
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual, promisify } from 'node:util';
import { freePort, startPostgres } from '../postgres';
import { COMMAND, startService } from './process';

const READERS = 3000;
const OUTAGE_SECONDS = 10;

const { from, minutes, rate } = program
  .requiredOption('--from <model>', 'which is left as it is')
  .option('--minutes <count>', 'of load', Number, 10)
  .option(
    '--rate <count>',
    'visits a second: a query, an impression, and for one in three a click',
    Number,
    50,
  )
  .parse()
  .opts<{ from: string; minutes: number; rate: number }>();

const [folder, random, postgres] = [
  mkdtempSync(join(tmpdir(), 'newsloom-soak-')),
  new Random(1),
  await startPostgres(),
];
const [model, database, ports] = [
  join(folder, 'news.model'),
  await postgres.create(),
  [await freePort(), await freePort()],
];
cpSync(from, model);
const services = await Promise.all(ports.map((port) => startService(model, database, port)));
const outcomes = new Map<string, number>();
const acknowledged = new Set<string>();
const lags: number[] = [];
let phase = 'calm';

interface Reply {
  answer: string;
  articles: { id: string; score: number }[];
}

/** As a load balancer would, it tries the services in turn until one answers. */
async function post(path: string, body: object, first: number = random.below(2)): Promise<Reply> {
  for (let turn = first; ; await setTimeout(++turn > first + 1 ? 500 : 0)) {
    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    };
    const response = await fetch(services[turn % 2].url + path, request).catch(() => undefined);
    const reply = await response?.json().catch(() => undefined);
    const outcome = `${phase}: ${path} ${reply ? response?.status : 'no reply'}`;
    outcomes.set(outcome, 1 + (outcomes.get(outcome) ?? 0));
    if (reply && response?.ok) return reply;
    if (response && response.status < 500) throw new Error(reply?.error);
  }
}

async function visit(number: number): Promise<void> {
  const reader = `soak${random.below(READERS)}`;
  const { answer, articles } = await post('/recommend', { reader });
  const ids = articles.map(({ id }) => id);
  const events = [
    { id: `i${number}`, type: 'impression', reader, answer, articles: ids },
    ...(number % 3 ? [] : [{ id: `c${number}`, type: 'click', reader, answer, article: random.pick(ids) }]),
  ];
  await post('/events', { events });
  for (const { id } of events) acknowledged.add(id);
}

/** Adds an article through one service, and times how long the other takes to serve it. */
async function publish(number: number): Promise<void> {
  const [title, isCalm] = [`story${number}x`, phase === 'calm'];
  await post('/articles', { articles: [{ id: title, title }] }, 0);
  const began = performance.now();
  while ((await post('/search', { text: title }, 1)).articles.length === 0) await setTimeout(20);
  if (isCalm && phase === 'calm') lags.push(performance.now() - began);
}

const TROUBLES: Record<string, () => Promise<unknown>> = {
  async 'kill -9'() {
    await services[0].stop('SIGKILL');
    services[0] = await startService(model, database, ports[0]);
  },
  async 'database restart'() {
    await postgres.stop();
    await setTimeout(1000 * OUTAGE_SECONDS);
    await postgres.start();
    await setTimeout(2000);
  },
  async 'retraining and swap'() {
    const swapped = Promise.all(services.map(({ says }) => says(/A new model is being served/)));
    await promisify(execFile)(process.execPath, [
      COMMAND,
      'train',
      '--from',
      model,
      '--database',
      database,
      '--out',
      model,
      '--threads',
      '1',
      '--no-cache',
    ]);
    await swapped;
  },
};

async function makeTrouble(): Promise<void> {
  for (const [name, trouble] of Object.entries(TROUBLES)) {
    await setTimeout((minutes * 60_000) / 5);
    phase = name;
    await trouble();
    phase = 'calm';
  }
}

const [began, work] = [performance.now(), [makeTrouble()]];
for (let number = 0; number < rate * 60 * minutes; await setTimeout(5))
  for (; number < (rate * (performance.now() - began)) / 1000; number++)
    work.push(visit(number), ...(number % (2 * rate) ? [] : [publish(number)]));
await Promise.all(work);
await setTimeout(1000);

const store = await openStore(database);
const stored = (await Array.fromAsync(entriesOf(store)))
  .flat()
  .flatMap(({ change }) => ('time' in change ? [change.id] : []));
await store.close();
// A third service reads the log from the model's file on, so whatever the others counted twice or skipped would show.
cpSync(model, `${model}.copy`);
services.push(await startService(`${model}.copy`, database));
const at = Date.now() + 120_000;
const answers = await Array.fromAsync(services, ({ url }) =>
  Array.fromAsync({ length: 200 }, async (_, reader) => {
    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ reader: `soak${reader}`, at }),
    };
    return ((await (await fetch(`${url}/recommend`, request)).json()) as Reply).articles.map(
      ({ id, score }) => `${id} ${score.toFixed(5)}`,
    );
  }),
);
const differing = answers[0].filter((list, reader) =>
  answers.some((others) => !isDeepStrictEqual(others[reader], list)),
).length;
const [lost, twice] = [acknowledged.difference(new Set(stored)).size, stored.length - new Set(stored).size];
console.table(Object.fromEntries([...outcomes].sort()));
console.log(
  `${acknowledged.size} events acknowledged, ${stored.length} stored, ${lost} lost, ${twice} stored twice.`,
);
console.log(`Readers whose lists differ between the two services and a fresh one: ${differing} of 200.`);
console.log(
  `The longest of ${lags.length} waits for the other service to serve a change: ${Math.max(...lags).toFixed(0)} ms.`,
);
await Promise.all(services.map((service) => service.stop()));
await postgres.remove();
rmSync(folder, { recursive: true });
process.exitCode = Number(lost + twice + differing > 0);
