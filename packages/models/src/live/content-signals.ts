import { listAt, listCount, toLists, type Controls, type Requests, type Vectors } from '@newsloom/core';
import { crossProducts } from '../linear-algebra';
import type { Model } from '../model';

/** The content model's score, then a candidate's similarity to its nearest click, its nearest three, and the latest three. */
export const CONTENT_SIGNALS = ['content.score', 'similarity.max', 'similarity.top3', 'similarity.recent'];
const CLICKS = { compared: 50, latest: 3 };

/** Fills the columns of CONTENT_SIGNALS. A model without vectors leaves the similarities at 0. */
export async function addContent(
  { data, dimensions }: Vectors,
  content: Model,
  requests: Requests,
  controls: Controls,
): Promise<void> {
  const scores = await content.score(requests, controls);
  scores.forEach((score, row) => (data[row * dimensions] = score));
  for (let request = 0; content.vectors && request < listCount(requests.candidates); request++) {
    const [candidates, clicks] = [
      listAt(requests.candidates, request),
      listAt(requests.histories, request).subarray(-CLICKS.compared),
    ];
    if (clicks.length === 0 || candidates.length === 0) continue;
    const similarities = crossProducts(
      await content.vectors.vectorsOf(toLists([candidates, clicks]).values, controls),
      candidates.length,
    );
    for (let row = 0; row < candidates.length; row++) {
      let first = 0;
      let second = 0;
      let third = 0;
      let latest = 0;
      for (let click = 0; click < clicks.length; click++) {
        const value = similarities[row * clicks.length + click];
        if (click >= clicks.length - CLICKS.latest) latest = Math.max(latest, value);
        if (value <= third) continue;
        third = Math.min(second, value);
        second = Math.max(second, Math.min(first, value));
        first = Math.max(first, value);
      }
      data.set(
        [first, (first + second + third) / 3, latest],
        (requests.candidates.offsets[request] + row) * dimensions + 1,
      );
    }
  }
}
