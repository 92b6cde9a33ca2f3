import {
  IdIndex,
  InputError,
  Stage,
  withoutLabels,
  type Controls,
  type Dataset,
  type Impressions,
  type Requests,
} from '@newsloom/core';
import { basename, resolve } from 'node:path';
import { ArticlesBuilder } from '../articles-builder';
import { readBehaviors } from './behaviors';
import { readEntityVectors, readGraph } from './knowledge';
import { findLayout } from './layout';
import { readNews } from './news';

/** Reads a folder in MIND's format. */
export async function readMind(folder: string, controls: Controls = {}): Promise<Dataset> {
  const layout = await findLayout(folder);
  const stage = new Stage('Reading', layout.news.length + layout.logs.length + 1, controls);
  const builder = new ArticlesBuilder();
  const notes: string[] = [];
  for (const path of layout.news) {
    const retitled = await readNews(path, builder);
    if (retitled > 0)
      notes.push(`${retitled} articles in ${path} have another title in an earlier part, which is kept.`);
    await stage.advance();
  }

  const readers = new IdIndex();
  const parts: Impressions[] = [];
  const unlabelled: Requests[] = [];
  for (const path of layout.logs) {
    const { log, isLabelled } = await readBehaviors(path, builder, readers);
    if (isLabelled) parts.push(log);
    else {
      unlabelled.push(withoutLabels(log));
      notes.push(`${path} has no labels (-0 or -1 after each candidate), so it is left out of the split.`);
    }
    await stage.advance();
  }
  const articles = builder.build();
  if (
    ![...parts, ...unlabelled].some(({ candidates }) =>
      candidates.values.some((article) => article < articles.describedCount),
    )
  ) {
    throw new InputError(
      `${layout.logs[0]}: none of its candidates is in ${layout.news[0]}. The two must use the same ids.`,
    );
  }

  const graph = await readGraph(layout.graphs, builder.entityIndex);
  const entityVectors = await readEntityVectors(layout.vectors, builder.entityIndex);
  await stage.finish();
  const catalogue = { articles, entityIds: builder.entityIndex.ids, graph, entityVectors };
  return {
    name: basename(resolve(folder)),
    generated: false,
    catalogue,
    readerIds: readers.ids,
    parts,
    unlabelled,
    notes,
  };
}
