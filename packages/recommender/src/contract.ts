import { generateNewsroom } from '@newsloom/datasets';
import type { Checks } from '@newsloom/models';
import assert from 'node:assert/strict';
import type { CandidateSource, Filter, Reranker } from './pipeline/stages';
import type { RecommendQuery } from './schemas';
import { TrainedModel } from './trained-model';

interface StageKinds {
  source: CandidateSource;
  filter: Filter;
  reranker: Reranker;
}

/** What every stage of the pipeline must do, ours included. The pipeline itself refuses a result of the wrong form. */
export function stageContract<Kind extends keyof StageKinds>(kind: Kind, stage: StageKinds[Kind]): Checks {
  async function listsFor(...queries: RecommendQuery[]): Promise<unknown[]> {
    const data = generateNewsroom({ articles: 300, readers: 30, impressions: 200, candidates: 6, towns: 1 });
    const model = await TrainedModel.train('tf-idf', data, { parts: { stages: { [`${kind}s`]: [stage] } } });
    return Array.fromAsync(queries, (query) => model.recommend({ top: 1000, ...query }));
  }
  return {
    async 'takes an unknown reader, an empty history and an empty list'() {
      const lists = await listsFor(
        { reader: 'nobody' },
        { history: [] },
        { history: ['N1'], candidates: [] },
      );
      assert.deepEqual(lists[2], []);
    },
    async 'gives the same list each time'() {
      const [first, , again] = await listsFor({ reader: 'U1' }, { reader: 'U2' }, { reader: 'U1' });
      assert.deepEqual(again, first);
    },
  };
}
