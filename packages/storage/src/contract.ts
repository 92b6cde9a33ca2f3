import assert from 'node:assert/strict';
import { entriesOf, type Change, type Store } from './store';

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
export function storeContract(
  create: () => () => Store | Promise<Store>,
): Record<string, () => Promise<void>> {
  const using = async (
    open: ReturnType<typeof create>,
    check: (store: Store) => Promise<unknown>,
  ): Promise<void> => {
    const store = await open();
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
          { type: 'erasure', digest: store.digestOf('ann') },
          click('3', 'ann'),
        ]),
      );
    },
    'two stores name a reader differently': onEmpty((store) =>
      using(create(), async (other) => assert.notEqual(other.digestOf('ann'), store.digestOf('ann'))),
    ),
  };
}
