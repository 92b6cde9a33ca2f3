import { InputError, quote, wikidataId, type Mention } from '@newsloom/core';
import { listIn, textOf } from './tables/values';

function toMention(item: unknown): Mention {
  const isRecord = typeof item === 'object' && item !== null;
  const fields = (isRecord ? item : { id: item }) as Record<string, unknown>;
  const id = textOf(fields.WikidataId ?? fields.id, 'entity id');
  if (id === '')
    throw new InputError(
      `expected each entity to have a WikidataId or an id, found ${quote(JSON.stringify(item))}.`,
    );
  const forms = fields.SurfaceForms ?? fields.surfaceForms ?? fields.Label ?? fields.label ?? fields.name;
  // An id that is not Wikidata's is often the name itself.
  return {
    id: wikidataId(id) ?? id,
    surfaceForms: [forms ?? (isRecord || /^Q\d+$/.test(id) ? [] : id)].flat().map(String),
  };
}

/** From a list of ids or of MIND's records: as such, as JSON, or as text with separators. */
export function mentionsIn(value: unknown): Mention[] {
  const isSpaced = typeof value === 'string' && /^Q\d+( Q\d+)+$/.test(value);
  return (isSpaced ? value.split(' ') : listIn(value, 'entities')).map(toMention);
}
