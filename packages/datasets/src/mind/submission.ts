import {
  InputError,
  quote,
  readLines,
  readText,
  toLists,
  type Impressions,
  type Lists,
} from '@newsloom/core';

const LINE = /^[\s",;]*([^\s",;[]+)[\s",;]*\[([^\]]*)\][\s",;]*$/;
const FIELD = /[^\s",;]+/g;

/** As much of a log as scoring a submission needs. A truth file names no readers. */
export type Labelled = Pick<Impressions, 'ids' | 'labels'> & {
  candidates: Pick<Lists, 'offsets'>;
  readers?: Int32Array;
};

/** Lines like `7 [2,1,3]`, below any header. */
async function readLists(path: string, onList: (id: string, fields: string[]) => void): Promise<void> {
  let isBelowHeader = false;
  await readLines(path, (line) => {
    if (!line.match(FIELD) || (!isBelowHeader && !line.includes('['))) return;
    isBelowHeader = true;
    const [, id, list] = LINE.exec(line) ?? [];
    if (id === undefined)
      throw new InputError(`expected an impression id and its ranks, like 7 [2,1,3], found ${quote(line)}.`);
    onList(id, list.match(FIELD) ?? []);
  });
  if (!isBelowHeader)
    throw new InputError(`${path}: expected lines of an impression id and its ranks, like 7 [2,1,3].`);
}

export async function isTruthFile(path: string): Promise<boolean> {
  for await (const text of readText(path)) return /\[[\s"]*[01]/.test(text);
  return false;
}

/** Reads MIND's truth format, `7 [0,1,0]`. */
export async function readTruth(path: string): Promise<Labelled> {
  const [ids, lists]: [string[], number[][]] = [[], []];
  await readLists(path, (id, fields) => {
    const odd = fields.find((field) => Number(field) !== 0 && Number(field) !== 1);
    if (odd !== undefined) throw new InputError(`expected labels of 0 or 1, found ${quote(odd)}.`);
    ids.push(id);
    lists.push(fields.map(Number));
  });
  const { offsets, values } = toLists(lists);
  return { ids, labels: Uint8Array.from(values), candidates: { offsets } };
}

/** The log that a submission was written for: the one that differs least in ids and lengths, and of equals the first. */
export async function nearestLog<Log extends Labelled>(path: string, logs: Log[]): Promise<Log> {
  const lines = new Set<string>();
  await readLists(path, (id, fields) => lines.add(`${id} ${fields.length}`));
  const likeness = logs.map(({ ids, candidates: { offsets } }) => {
    const shared = ids.filter((id, at) => lines.has(`${id} ${offsets[at + 1] - offsets[at]}`)).length;
    return shared / (ids.length + lines.size);
  });
  return logs[likeness.indexOf(Math.max(...likeness))];
}

function ranksIn(fields: string[], count: number, id: string): number[] {
  if (fields.length !== count)
    throw new InputError(
      `impression ${quote(id)} has ${count} candidates, but this line has ${fields.length} ranks.`,
    );
  const odd = fields.find(
    (field) => !(Number.isInteger(2 * Number(field)) && Number(field) >= 1 && Number(field) <= count),
  );
  if (odd !== undefined)
    throw new InputError(
      `expected ranks from 1 (the best) to ${count}, found ${quote(odd)}. Turn scores into ranks first.`,
    );
  return fields.map(Number);
}

/**
 * Reads MIND's submission format, `7 [2,1,3]`, with its lines in any order. Gives a score for each of the log's
 * candidates: minus its rank. Candidates may share a rank.
 */
export async function readSubmission(
  path: string,
  log: Labelled,
  part: string = 'test part',
): Promise<Float32Array> {
  const { offsets } = log.candidates;
  // A log may use an id twice. Its lines then count in order.
  const waiting = new Map<string, number[]>(log.ids.map((id) => [id, []]));
  for (let impression = log.ids.length - 1; impression >= 0; impression--)
    waiting.get(log.ids[impression])?.push(impression);
  const scores = new Float32Array(offsets[log.ids.length]);
  await readLists(path, (id, fields) => {
    const impression = waiting.get(id)?.pop();
    if (impression === undefined)
      throw new InputError(
        `impression ${quote(id)} ${waiting.has(id) ? 'has a line above already' : `is not in the ${part}`}.`,
      );
    scores.set(
      ranksIn(fields, offsets[impression + 1] - offsets[impression], id).map((rank) => -rank),
      offsets[impression],
    );
  });
  const missing = [...waiting.values()].flat();
  if (missing.length > 0)
    throw new InputError(
      `${path}: ${missing.length} of the ${log.ids.length} impressions of the ${part} have no line, such as ${quote(log.ids[missing[0]])}.`,
    );
  return scores;
}
