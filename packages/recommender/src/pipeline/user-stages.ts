import { parseOptions } from '@newsloom/core';
import type { Parts as ModelParts } from '@newsloom/models';
import { z } from 'zod';
import type { Stages } from './stages';

/** A user's kinds of parts and models, and their stages of the pipeline. A module's exports can serve as they are. */
export type Parts = Omit<ModelParts, 'stages'> & { stages?: Partial<Stages> };

const functions = z
  .array(z.custom((stage) => typeof stage === 'function', 'Expected a function'))
  .default([]);
const stagesSchema = z
  .strictObject({ sources: functions, filters: functions, rerankers: functions })
  .prefault({});

/** The stages of all the modules, in their order. */
export function stagesOf(parts: ModelParts | readonly ModelParts[] = []): Stages {
  const all = [parts].flat().map(({ stages }) => parseOptions('stages', stagesSchema, stages) as Stages);
  return {
    sources: all.flatMap(({ sources }) => sources),
    filters: all.flatMap(({ filters }) => filters),
    rerankers: all.flatMap(({ rerankers }) => rerankers),
  };
}
