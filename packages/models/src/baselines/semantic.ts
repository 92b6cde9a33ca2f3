import { range, selectLists, take, type Recommender } from '@newsloom/core';
import { readOntology } from '@newsloom/datasets';
import {
  MODELS,
  optionsOf,
  SEMANTIC_NAMES,
  SemanticRecommender,
  type Ontology,
  type SemanticName,
  type SemanticSnapshot,
} from '@newsloom/semantic';
import { z } from 'zod';
import { type Kind, type Kinds, type Options } from '@newsloom/features';

interface Snapshot {
  fitted: SemanticSnapshot;
  ontology?: Pick<Ontology, 'graph'> & { labels: [string, readonly string[]][] };
}

/** The models that group readers keep their training histories. */
function withoutReaders({ train, ...rest }: SemanticSnapshot, readers: Set<number>): SemanticSnapshot {
  if (!train) return rest;
  const kept = range(train.readers.length).filter((index) => !readers.has(train.readers[index]));
  return {
    ...rest,
    train: { readers: take(train.readers, kept), histories: selectLists(train.histories, kept) },
  };
}

/** The ontology is a file here, so the model is made when that has been read, or restored. */
function build(name: SemanticName, { ontology: file, ...given }: Options): Recommender {
  const options = { ...given, seed: undefined };
  let model = new SemanticRecommender(name, options);
  let ontology: Ontology | undefined;
  const forgotten = new Set<number>();
  const use = (read: Ontology): void => {
    [ontology, model] = [read, new SemanticRecommender(name, { ...options, ontology: read })];
  };
  const ready = async (): Promise<SemanticRecommender> => {
    if (file && !ontology) use(await readOntology(file.path));
    return model;
  };
  return {
    check: async (data) => (await ready()).check(data),
    fit: async (data, controls) => (await ready()).fit(data, controls),
    score: (requests, controls) => model.score(requests, controls),
    scoreInDetail: (requests, controls) => model.scoreInDetail(requests, controls),
    explain: (requests, request, article) => model.explain(requests, request, article),
    update: (catalogue, rows, controls) => model.update(catalogue, rows, controls),
    forget: (reader) => void forgotten.add(reader),
    snapshot: (): Snapshot => ({
      fitted: withoutReaders(model.snapshot(), forgotten),
      ontology: ontology && { graph: ontology.graph, labels: [...(ontology.labels ?? [])] },
    }),
    restore(stored: Snapshot, catalogue, controls) {
      if (stored.ontology) use({ ...stored.ontology, labels: new Map(stored.ontology.labels) });
      return model.restore(stored.fitted, catalogue, controls);
    },
  };
}

function kindOf(name: SemanticName): Kind<unknown, Recommender> {
  const { defaults, choices } = optionsOf(name);
  // An option that is left out is fitted, so none has a default here. The model checks the values.
  const own = Object.keys(defaults).map((key) => [
    key,
    (key in choices ? z.enum(choices[key]) : z.unknown()).optional(),
  ]);
  return {
    summary: MODELS[name].summary,
    options: z.object({
      ...Object.fromEntries(own),
      ...(name.endsWith('-plus') && { relationWeights: z.record(z.string(), z.number()).optional() }),
      ontology: z.strictObject({ path: z.string() }).optional(),
      parentRelations: z.array(z.string()).optional(),
    }),
    build: (_, options) => build(name, options),
  };
}

export const SEMANTIC_MODELS: Kinds<unknown, Recommender> = Object.fromEntries(
  SEMANTIC_NAMES.map((name) => [name, kindOf(name)]),
);
