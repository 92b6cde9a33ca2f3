import { TrainedModel } from '@newsloom/recommender';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileWith } from '../../../tools/test-support';
import { newsloom, QUICK, smallData, start } from './command';
import { withOwnModels } from './own-models';

async function trained(name) {
  const [data, from] = [await smallData(), fileWith('model')];
  const { status, stderr } = newsloom(
    'train',
    '--data',
    data,
    '--model',
    name,
    '--config',
    fileWith('quick.json', JSON.stringify(QUICK)),
    '--out',
    from,
  );
  expect(status, stderr).toBe(0);
  return { data, from };
}

const post = async (url, body) =>
  (
    await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    })
  ).json();

test('train, recommend and predict follow each other', async () => {
  const { data, from } = await trained('nrteh');
  const words = ['recommend', '--from', from, '--history', 'N1, N2', '--top', '3', '--explain'];
  const { articles } = JSON.parse(newsloom(...words, '--json').stdout);
  expect(newsloom(...words).stdout).toMatch(
    new RegExp(`^ +1 +[\\d.]+% +${articles[0].id} .*\n +Because you read “`),
  );
  expect(
    JSON.parse(newsloom('recommend', '--from', from, '--like', 'N1', '--json').stdout).articles,
  ).toHaveLength(10);
  expect(newsloom('recommend', '--from', from, '--reader', 'nobody').stderr).toContain(
    'knows no reader "nobody"',
  );
  expect(newsloom('recommend', '--from', from, '--history', 'N0x')).toMatchObject({ status: 2, stdout: '' });

  const out = fileWith('prediction.txt');
  for (const time of [1, 2])
    expect(newsloom('predict', '--from', from, '--data', data, '--out', out).status, `${time}`).toBe(0);
  expect(JSON.parse(newsloom('score', out, '--data', data, '--json').stdout)).toMatchObject({
    impressions: 200,
  });
  const log = join(data, 'behaviors.tsv');
  for (const command of [['predict', '--from', from], ['train']])
    expect(newsloom(...command, '--data', data, '--out', log).stderr).toContain('exists, and is not a');
  expect(readFileSync(log, 'utf8')).toMatch(/^1\t/);
});

test("a model of one's own that cannot be saved is named, and nothing is written", async () => {
  const { status, stderr } = newsloom(
    'train',
    '--data',
    await smallData(),
    '--config',
    withOwnModels().config,
    '--model',
    'signed',
    '--out',
    fileWith('model'),
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining('signed cannot be saved')]);
});

test('whatever the service acknowledged survives kill -9, and another process gives the same scores', async () => {
  const { from } = await trained('nrteh-live');
  const open = async () => {
    const server = start(['serve', '--from', from, '--port', '0']);
    return { ...server, url: (await server.says(/at (http:\S+),/))[1] };
  };
  const first = await open();
  const query = { history: ['N1', 'N2'], at: '2027-01-01T00:00:00Z' };
  const fromCommand = newsloom(
    'recommend',
    '--from',
    from,
    '--history',
    'N1,N2',
    '--at',
    query.at,
    '--json',
  ).stdout;
  expect(await post(`${first.url}/recommend`, query)).toMatchObject(JSON.parse(fromCommand));

  await post(`${first.url}/articles`, { articles: [{ id: 'late', title: 'Late news' }] });
  const acknowledged = [];
  const send = async (sender) => {
    for (let at = 0; ; at++) {
      const event = { id: `${sender}-${at}`, type: 'click', reader: `r${at}`, article: 'late' };
      await post(`${first.url}/events`, { events: [event] });
      if (acknowledged.push(event) === 100) first.child.kill('SIGKILL');
    }
  };
  await Promise.allSettled([1, 2, 3, 4].map(send));
  await first.ended;

  const second = await open();
  expect(acknowledged.length).toBeGreaterThanOrEqual(100);
  expect(await post(`${second.url}/events`, { events: acknowledged })).toEqual({
    recorded: 0,
    repeated: acknowledged.length,
  });
  second.child.kill('SIGTERM');
  expect((await second.ended).status).toBe(0);
  expect(newsloom('serve', '--from', from, '--host', '0.0.0.0')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('API key'),
  });
});

test("erase takes readers out of a model's file: by id, and those that its service erased", async () => {
  const { from } = await trained('nrteh');
  const service = start(['serve', '--from', from, '--port', '0']);
  const [, url] = await service.says(/at (http:\S+),/);
  await fetch(`${url}/readers/U1`, { method: 'DELETE' });
  service.child.kill();
  expect((await service.ended).status).toBe(0);
  const before = await TrainedModel.load(from);
  expect(newsloom('erase', '--from', from).stderr).toMatch(/: 1\n$/);
  expect(newsloom('erase', '--from', from, '--reader', 'U2', '--reader', 'nobody').stderr).toMatch(/: 1\n$/);
  const after = await TrainedModel.load(from);
  const clicksIn = (model) => [...model.historyRows()];
  expect(clicksIn(after)).toEqual(clicksIn(before).filter(({ reader }) => !['U1', 'U2'].includes(reader)));
  expect(readFileSync(from, 'latin1')).not.toMatch(/"U[12]\\"/);
  expect(await after.recommend({ reader: 'U3' })).toEqual(await before.recommend({ reader: 'U3' }));
});
