// Which files of a folder are the articles, and which the log. Either may be many.
import { InputError } from '@newsloom/core';
import { basename, dirname } from 'node:path';
import type { Folder } from '../folder';
import { TABLE_ENDING } from '../tables/read';

const KINDS = {
  articles: {
    stems: 'articles?|items',
    others: 'news|feed|rss|atom|stories|catalog(ue)?|titles',
    extensions: 'item|rss|atom',
  },
  events: {
    stems: 'events?|clicks|interactions|impressions',
    others: 'page[-_ ]?views|click[-_ ]?log|log',
    extensions: 'inter',
  },
};
/** A number, a date or a month, as in events-2, events (1), events_part03 or events-march. */
const NUMBERING = `(?:[-_. ()]|\\d|T(?=\\d)|(?<![a-z])(?:part|page|week|day|q|w|${'jan feb mar apr may jun jul aug sep oct nov dec'.replaceAll(' ', '[a-z]*|')}[a-z]*)(?![a-z]))*`;

/** Those with a usual name, numbered or not, and those in a folder of such a name. Failing these, any whose name has such a word. */
export async function filesOf(kind: keyof typeof KINDS, folder: Folder): Promise<string[]> {
  const { stems, others, extensions } = KINDS[kind];
  const numbered = (names: string, ending: string): RegExp =>
    new RegExp(`^${NUMBERING}(${names})${NUMBERING}${ending}`, 'i');
  const otherKind = KINDS[kind === 'events' ? 'articles' : 'events'].stems;
  let paths = [
    ...folder.all(numbered(stems, TABLE_ENDING)),
    ...(await folder.tablesIn(numbered(stems, '$'))),
  ];
  for (const pattern of [
    numbered(others, TABLE_ENDING),
    new RegExp(`\\.(${extensions})(\\.gz)?$`, 'i'),
    new RegExp(`^(?!(.*[-_ .])?(${otherKind})\\.)(.*[-_ .])?(${stems})([-_ ].*)?${TABLE_ENDING}`, 'i'),
  ])
    if (paths.length === 0) paths = folder.all(pattern);
  for (const [first, second] of Map.groupBy(paths, (path) =>
    path.replace(new RegExp(TABLE_ENDING, 'i'), '').toLowerCase(),
  ).values())
    if (second)
      throw new InputError(
        `${dirname(first)}: found both ${basename(first)} and ${basename(second)}. Keep one of them there.`,
      );
  return paths;
}
