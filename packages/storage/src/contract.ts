import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import { bucketOf, entriesOf, type Change, type Store } from './store';

type Open = () => Store | Promise<Store>;

const click = (id: string, reader: string): Change => ({
  type: 'click',
  id,
  reader,
  article: 'a',
  impression: `i-${id}`,
  time: 5,
  trainedUntil: 1,
});
const ARTICLE: Change = { type: 'article', article: { id: 'a', title: 'Fähre \u{1F6A2} "spät"' } };
const REMOVAL: Change = { type: 'removal', article: 'a' };

async function changesIn(store: Store, after?: number): Promise<Change[]> {
  return (await Array.fromAsync(entriesOf(store, after))).flat().map(({ change }) => change);
}

/** What every store must do. `create` makes an empty place, and gives a function that opens the store there. The checks suit any test runner. */
export function storeContract(create: () => Open | Promise<Open>): Record<string, () => Promise<void>> {
  const using = async (
    open: Open | Promise<Open>,
    check: (store: Store) => Promise<unknown>,
  ): Promise<void> => {
    const store = await (await open)();
    await check(store).finally(() => store.close());
  };
  const onEmpty = (check: (store: Store) => Promise<void>) => () => using(create(), check);
  return {
    'gives changes back in order, from any position, however many': onEmpty(async (store) => {
      const changes = [
        ARTICLE,
        REMOVAL,
        ARTICLE,
        ...Array.from({ length: 4500 }, (_, index) => click(`c${index}`, 'ann')),
      ];
      await store.append(changes);
      await store.probe();
      const first = await store.read(0, 2);
      assert.deepEqual([first.length, await changesIn(store, first[1].position)], [2, changes.slice(2)]);
    }),
    'an event whose id comes again counts once': onEmpty(async (store) => {
      assert.deepEqual(await store.append([click('1', 'ann'), click('1', 'bo')]), [click('1', 'ann')]);
      assert.deepEqual(await store.append([click('1', 'ann'), click('2', 'bo')]), [click('2', 'bo')]);
    }),
    'keeps all of a batch or none': onEmpty(async (store) => {
      await assert.rejects(store.append([ARTICLE, { type: 'removal', article: 1n as never }]));
      assert.deepEqual(await changesIn(store), []);
    }),
    async "an erasure takes the name off a reader's earlier events, and all of it outlives a restart"() {
      const open = create();
      await using(open, async (store) => {
        await store.append([click('1', 'ann'), click('2', 'bo')]);
        await store.erase('ann');
        await store.append([click('3', 'ann')]);
        await store.flush();
      });
      await using(open, async (store) =>
        assert.deepEqual(await changesIn(store), [
          { type: 'click', article: 'a', time: 5, trainedUntil: 1 },
          click('2', 'bo'),
          { type: 'erasure', digest: store.digestOf('ann'), bucket: bucketOf('ann') },
          click('3', 'ann'),
        ]),
      );
    },
    "finds a time's position and a reader's clicks, and deletes only old events": onEmpty(async (store) => {
      const at = (time: number, reader: string): Change => ({ ...click(`c${time}`, reader), time }) as Change;
      const shown: Change = {
        type: 'impression',
        id: 'i',
        reader: 'ann',
        articles: ['"type":"click"'],
        time: 40,
        trainedUntil: 1,
      };
      assert.equal(await store.positionAt(), 0);
      await store.append([ARTICLE, at(10, 'ann'), at(30, 'ann'), at(20, 'bo'), at(15, 'ann'), shown]);
      assert.deepEqual(await changesIn(store, await store.positionAt(20)), [
        at(30, 'ann'),
        at(20, 'bo'),
        at(15, 'ann'),
        shown,
      ]);
      assert.deepEqual(await changesIn(store, await store.positionAt(50)), []);
      assert.deepEqual(await store.clicksOf('ann', 2), [at(30, 'ann'), at(15, 'ann')]);
      assert.deepEqual(
        [await store.deleteBefore(30), await changesIn(store)],
        [3, [ARTICLE, at(30, 'ann'), shown]],
      );
    }),
    async 'a follower of several writers skips nothing'() {
      const open = await create();
      const stores = [await open(), await open(), await open()];
      let [position, isWriting] = [0, true];
      const seen: Change[] = [];
      const follow = async (): Promise<void> => {
        for await (const page of entriesOf(stores[0], position)) {
          seen.push(...page.map(({ change }) => change));
          position = page[page.length - 1].position;
        }
      };
      const writing = Promise.all(
        stores.slice(1).map(async (store, writer) => {
          // A long transaction begins before a short one, and would end after it.
          for (let round = 0; round < 20; round++) {
            await setImmediate();
            await store.append(
              Array.from({ length: writer ? 1 : 300 }, (_, index) =>
                click(`${writer} ${round} ${index}`, 'ann'),
              ),
            );
          }
        }),
      ).finally(() => (isWriting = false));
      while (isWriting) await setImmediate().then(follow);
      await writing.then(follow).finally(() => Promise.all(stores.map((store) => store.close())));
      assert.equal(seen.length, 20 * 301);
    },
    'two stores name a reader differently': onEmpty((store) =>
      using(create(), async (other) => assert.notEqual(other.digestOf('ann'), store.digestOf('ann'))),
    ),
  };
}
