import { isInputError, type Dataset } from '@newsloom/core';
import { splitDataset, type Split } from '@newsloom/datasets';
import { linkCatalogue } from '@newsloom/entity-linker';

/** Undefined for a log that is too short or has no labels. */
export function splitIfPossible(dataset: Dataset): Split | undefined {
  try {
    return splitDataset(dataset);
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  }
}

/** If the data set has labels and no article has entities, finds the entities in the titles. */
export async function withLinkedEntities(dataset: Dataset): Promise<Dataset> {
  const { catalogue } = dataset;
  if (catalogue.articles.entities.values.length > 0 || !catalogue.labels) return dataset;
  const linked = await linkCatalogue(catalogue, { fittable: splitIfPossible(dataset)?.fittable });
  const count = linked.articles.entities.values.length.toLocaleString('en');
  const note = `The articles have no entities, so ${count} were found in their titles by the labels.`;
  return { ...dataset, catalogue: linked, notes: [...dataset.notes, note] };
}
