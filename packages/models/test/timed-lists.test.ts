import { Random } from '@newsloom/core';
import { expect, test } from 'vitest';
import { TimedLists } from '../src';

test('timed lists agree with plain arrays, and those that were given out never change', () => {
  const [random, plain, given] = [new Random(1), new Map(), []];
  let lists = new TimedLists(12);
  const entriesOf = ({ articles, times }) =>
    Array.from(articles, (article, index) => [article, times[index]]);
  for (let step = 0; step < 5000; step++) {
    const [key, time, action] = [random.below(40), step - 50 * random.below(2), random.below(100)];
    if (action === 0) for (const own of [lists, plain]) own.delete(key);
    else if (action === 1) {
      lists.dropBefore(step - 200);
      for (const [other, list] of plain)
        plain.set(
          other,
          list.filter(([, own]) => own >= step - 200),
        );
    } else if (action === 2) {
      const [old, { keys }] = [lists, lists];
      (lists = new TimedLists(12)).unpack(keys, old.pack(keys));
    } else {
      const added = Array.from({ length: 1 + random.below(4) }, () => random.below(1000));
      lists.insert(key, added, time);
      const all = [...(plain.get(key) ?? []), ...added.map((article) => [article, time])];
      plain.set(key, all.sort((left, right) => left[1] - right[1]).slice(-12));
    }
    given.push([lists.get(key), plain.get(key) ?? []]);
  }
  expect(given.map(([list]) => entriesOf(list))).toEqual(given.map(([, expected]) => expected));
});
