import { listCount, range, selectLists, type Requests, type Stage } from '@newsloom/core';
import * as tf from '@tensorflow/tfjs-core';
import type { Network } from './network';

const REQUESTS_PER_BATCH = 64;

export async function scoreRequests(
  network: Network,
  requests: Requests,
  stage: Stage,
): Promise<Float32Array> {
  const { offsets, values } = requests.candidates;
  const scores = new Float32Array(values.length);
  const order = network.sortByHistory(requests, range(listCount(requests.candidates)));
  await stage.inSlices(order.length, REQUESTS_PER_BATCH, (from, to) => {
    const chosen = order.subarray(from, to);
    const candidates = selectLists(requests.candidates, chosen);
    const logits = tf.tidy(() => network.forward(requests, chosen, candidates).logits.dataSync());
    chosen.forEach((request, row) =>
      scores.set(logits.subarray(candidates.offsets[row], candidates.offsets[row + 1]), offsets[request]),
    );
  });
  return scores;
}
