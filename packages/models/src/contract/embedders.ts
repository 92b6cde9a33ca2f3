import { parseOptions, range, selectArticles, selectRows, toVectors, type Vectors } from '@newsloom/core';
import { schemaOf, type GraphEmbedder, type Kind, type TextEmbedder } from '@newsloom/features';
import assert from 'node:assert/strict';
import { assertNear, type Checks } from './checks';
import { sampleData } from './sample';

const controls = { threads: 1 };
const optionsFor = (kind: Kind, given: object): object => ({
  ...parseOptions('', schemaOf(kind), given),
  seed: 1,
});

function vectorChecks(count: number, embed: () => Promise<Vectors>): Checks {
  return {
    'gives a finite vector for each row': async () => assert.equal((await embed()).rows, count),
    'the same seed gives the same vectors': async () => assert.deepEqual(await embed(), await embed()),
  };
}

/** What every text embedder must do, ours included. */
export function textEmbedderContract(kind: TextEmbedder, given: object = {}): Checks {
  const { articles } = sampleData().catalogue;
  const [options, fittable] = [optionsFor(kind, given), range(30)];
  async function embed(titles: readonly string[] = articles.titles): Promise<Vectors & { model: never }> {
    const built = await kind.build({ articles: { ...articles, titles }, fittable, controls }, options);
    return { ...toVectors(built.titles, 'titles'), model: built.model as never };
  }
  return {
    ...vectorChecks(articles.ids.length, embed),
    async 'learns nothing from an article that is not fittable'() {
      const other = await embed(articles.titles.with(-1, 'Quite another headline'));
      assertNear(selectRows(other, fittable).data, selectRows(await embed(), fittable).data);
    },
    async 'if it can infer, a later article gets the vector that it would have had'() {
      const [built, later] = [await embed(), Int32Array.of(35, 31)];
      const inputs = {
        model: structuredClone(built.model),
        articles: selectArticles(articles, later),
        controls,
      };
      if (kind.infer)
        assertNear(toVectors(await kind.infer(inputs, options), 'infer').data, selectRows(built, later).data);
    },
  };
}

/** What every graph embedder must do, ours included. */
export function graphEmbedderContract(kind: GraphEmbedder, given: object = {}): Checks {
  const { entityIds, graph } = sampleData().catalogue;
  return vectorChecks(entityIds.length, async () =>
    toVectors(await kind.build({ entityIds, graph, controls }, optionsFor(kind, given)), 'The vectors'),
  );
}
