import { listCount, range, selectLists, Stage, type Controls, type Requests } from '@newsloom/core';
import { valuesOf, type ArticleVectors } from './article-vectors';
import type { Network } from './network';

/** A batch ends at either. */
const BATCH = { requests: 64, candidates: 8192 };

export async function scoreRequests(
  network: Network,
  vectors: ArticleVectors,
  requests: Requests,
  controls: Controls,
  stage: Stage = new Stage('Scoring', listCount(requests.candidates), controls),
): Promise<Float32Array> {
  const { offsets, values } = requests.candidates;
  const scores = new Float32Array(values.length);
  const order = network.sortByHistory(requests, range(listCount(requests.candidates)));
  await vectors.prepare([network.historiesOf(requests, order).values, values], controls);
  for (let from = 0, to = 0; from < order.length; from = to) {
    let size = 0;
    for (; to < Math.min(order.length, from + BATCH.requests) && size < BATCH.candidates; to++)
      size += offsets[order[to] + 1] - offsets[order[to]];
    const chosen = order.subarray(from, to);
    const candidates = selectLists(requests.candidates, chosen);
    if (size > 0) {
      const logits = valuesOf(
        () => network.forward({ requests, chosen, candidates }, { encoded: vectors.encoded }).logits,
      );
      chosen.forEach((request, row) =>
        scores.set(logits.subarray(candidates.offsets[row], candidates.offsets[row + 1]), offsets[request]),
      );
    }
    await stage.advance(chosen.length);
  }
  return scores;
}
