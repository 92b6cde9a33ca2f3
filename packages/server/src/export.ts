import type { TrainedModel } from '@newsloom/recommender';
import { entriesOf, type ReaderEvent, type Store } from '@newsloom/storage';
import { setImmediate } from 'node:timers/promises';

const PIECE_LENGTH = 2 ** 16;

const lineOf = (row: object): string => `${JSON.stringify(row)}\n`;

/** The text of an events.jsonl, in pieces: the store's events between two positions, and what else the readers' histories hold. */
export async function* eventLines(
  model: TrainedModel,
  store: Store,
  after?: number,
  until?: number,
): AsyncGenerator<Iterable<string>> {
  const clicks: Extract<ReaderEvent, { type: 'click' }>[] = [];
  for await (const page of entriesOf(store, after, until))
    yield page.flatMap(({ change }) => {
      if (change.type === 'click' && change.reader) clicks.push(change);
      if (change.type !== 'impression' || !change.reader) return [];
      const row = {
        reader: change.reader,
        time: new Date(change.time),
        impression: change.id,
        clicked: false,
      };
      return change.articles.map((article, place) =>
        lineOf({ ...row, article, propensity: change.propensities?.[place] }),
      );
    });
  // A file's clicks at one time count in the order of its rows, so this is the order of the histories.
  clicks.sort(
    (left, right) =>
      left.time - right.time ||
      (left.order ?? 0) - (right.order ?? 0) ||
      (left.article < right.article ? -1 : 1),
  );
  const written = new Set<string>();
  yield clicks.values().map(({ reader, time, impression, article }) => {
    written.add(`${reader}\0${article}\0${time}`);
    return lineOf({ reader, time: new Date(time), impression, clicked: true, article });
  });
  yield model
    .historyRows()
    .filter(({ reader, article, time }) => !written.has(`${reader}\0${article}\0${time?.getTime()}`))
    .map(lineOf);
}

/** Joins lines. Other requests are answered between the pieces. */
export async function* inPieces(
  batches: AsyncIterable<Iterable<string>> | Iterable<string>[],
): AsyncGenerator<string> {
  let piece = '';
  for await (const lines of batches)
    for (const line of lines) {
      if ((piece += line).length < PIECE_LENGTH) continue;
      yield piece;
      piece = await setImmediate('');
    }
  yield piece;
}
