import { IdIndex, memoizeWeakly, selectRows, type Articles, type NamedVectors } from '@newsloom/core';
import { WordVectors } from '@newsloom/doc2vec';
import { tokenize } from '@newsloom/text';

export const vocabularyOf = memoizeWeakly((words: readonly string[]) => new IdIndex(words));

/** The file's vectors for the words of the articles. Those are in lower case; where a file has a word in several cases, its first counts. */
export async function readWords(
  path: string,
  { titles, abstracts = [] }: Articles,
  onSkip?: (note: string) => void,
): Promise<NamedVectors> {
  const wanted = new Set<string>();
  for (const text of [...titles, ...abstracts]) for (const word of tokenize(text)) wanted.add(word);
  const { names, vectors } = await WordVectors.read(path, undefined, {
    isWanted: (name) => wanted.has(name.toLowerCase()),
    onSkip,
  });
  const rows = [...names.keys()].filter((row) => wanted.delete(names[row].toLowerCase()));
  return { names: rows.map((row) => names[row].toLowerCase()), vectors: selectRows(vectors, rows) };
}
