import { InputError, parseOptions } from '@newsloom/core';
import { z } from 'zod';
import { optionsOf, type SemanticName } from './models';
import type { Parameters } from './scorer';
import { RELATION } from './scorers/profiles';
import type { SourceOptions } from './sources/sources';

/** Any of a model's parameters may be given too. One that is given is not fitted. */
export interface SemanticOptions extends SourceOptions, Record<string, unknown> {
  /** By a relation's id, such as P31 or hypernym. */
  relationWeights?: Record<string, number>;
}

const fraction = z.number().min(0).max(1);
/** The numbers that are not fractions. */
const RANGES: Record<string, z.ZodType> = {
  historyLength: z.int().min(1).max(1000),
  hops: z.int().min(1).max(3),
  layers: z.int().min(1).max(400),
  topEntityPairs: z.int().min(1).max(1000),
  topSynsetPairs: z.int().min(1).max(1000),
  like: z.number().min(0).max(100),
  dislike: z.number().min(-100).max(0),
  unrelated: z.number().min(-1).max(0),
  smoothing: z.number().min(0).max(100),
};

const sourceShape = {
  ontology: z.custom((value) => typeof value === 'object' && value !== null, 'Expected { graph, labels }'),
  parentRelations: z.array(z.string()),
  coOccurrence: z.custom((value) => 'together' in Object(value), 'Expected { total, count, together }'),
};

/** It has no defaults, since a parameter that is left out is fitted. */
function schemaOf(name: SemanticName): z.ZodType<SemanticOptions> {
  const { defaults, choices } = optionsOf(name);
  const parameters = Object.entries(defaults).map(([key, value]) => [
    key,
    key in choices
      ? z.enum(choices[key])
      : typeof value === 'boolean'
        ? z.boolean()
        : (RANGES[key] ?? fraction),
  ]);
  const relationWeights = name.endsWith('-plus') ? z.record(z.string(), fraction) : z.strictObject({});
  return z.strictObject({ ...Object.fromEntries(parameters), ...sourceShape, relationWeights }).partial();
}

export interface SemanticSettings {
  /** The parameters that the caller fixed. */
  given: Parameters;
  sources: SourceOptions;
}

export function semanticSettings(name: SemanticName, options: SemanticOptions): SemanticSettings {
  const {
    ontology,
    parentRelations,
    coOccurrence,
    relationWeights = {},
    ...rest
  } = parseOptions(name, schemaOf(name), options);
  const given: Parameters = rest;
  if (given.alpha + given.beta > 1)
    throw new InputError(
      `alpha and beta must not sum to more than 1, but are ${given.alpha} and ${given.beta}.`,
    );
  for (const [id, weight] of Object.entries(relationWeights)) given[RELATION + id] = weight;
  return { given, sources: { ontology, parentRelations, coOccurrence } };
}
