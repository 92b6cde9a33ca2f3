import {
  IdIndex,
  InputError,
  IntBuffer,
  loadArtifact,
  owners,
  parseOptions,
  quote,
  range,
  rowOf,
  saveArtifact,
  selectRows,
  splitControls,
  topIndices,
  type Controls,
  type Graph,
  type NamedVectors,
} from '@newsloom/core';
import { threadCount } from '@newsloom/kernels';
import { z } from 'zod';
import { rankTriples, type LinkMetrics, type TripleColumns } from './evaluation';
import { toGraph, type GraphInput } from './graph';
import { Scorer } from './scorer';
import { graphSettings, type GraphSettings } from './settings';
import { train, type Trained } from './training';

const STORED = { kind: 'graph embedding', version: 1 };

export interface GraphEmbeddingOptions extends Partial<GraphSettings>, Controls {}

export interface Prediction {
  entity: string;
  /** Lower is likelier. */
  distance: number;
}

const predictionOptions = z.strictObject({
  count: z.int32().min(1).default(10),
  /** Leaves out the answers that the fitted graph already has. */
  onlyNew: z.boolean().default(false),
});
/** `toGraph` checks the triples. */
const evaluationOptions = z.strictObject({ known: z.custom<GraphInput>().default([]) });

export type PredictionOptions = z.input<typeof predictionOptions>;

interface Stored {
  settings: GraphSettings;
  graph: Graph;
  trained: Trained;
}

/** TransE, TransH, TransR or TransD. */
export class GraphEmbedding {
  readonly entities: NamedVectors;
  readonly relations: NamedVectors;
  /** The mean loss of a triple, in each epoch. */
  readonly losses: readonly number[];
  readonly settings: Readonly<GraphSettings>;
  private indices?: { entity: IdIndex; relation: IdIndex };
  private scorer?: Scorer;

  private constructor(
    private readonly stored: Stored,
    private readonly threads?: number,
  ) {
    const { graph, trained, settings } = stored;
    this.entities = { names: graph.entityIds, vectors: trained.entities.vectors };
    this.relations = {
      names: graph.relationIds,
      vectors: selectRows(trained.relations.vectors, range(graph.relationIds.length)),
    };
    this.losses = trained.losses;
    this.settings = settings;
  }

  static async fit(triples: GraphInput, options: GraphEmbeddingOptions = {}): Promise<GraphEmbedding> {
    const [controls, given] = splitControls(options);
    const graph = await toGraph(triples, controls);
    const settings = graphSettings(given, graph.tails.length);
    return new GraphEmbedding(
      { settings, graph, trained: await train(graph, settings, controls) },
      controls.threads,
    );
  }

  static async load(path: string): Promise<GraphEmbedding> {
    return new GraphEmbedding(await loadArtifact<Stored>(path, STORED));
  }

  entityVector(name: string): Float32Array {
    return rowOf(this.entities.vectors, this.numberOf('entity', name)).slice();
  }

  relationVector(name: string): Float32Array {
    return rowOf(this.relations.vectors, this.numberOf('relation', name)).slice();
  }

  predictTails(head: string, relation: string, options: PredictionOptions = {}): Prediction[] {
    return this.predict(head, relation, false, options);
  }

  predictHeads(relation: string, tail: string, options: PredictionOptions = {}): Prediction[] {
    return this.predict(tail, relation, true, options);
  }

  /**
   * Filtered link prediction on both sides. The fitted and the test triples are filtered out; pass other true
   * triples, such as the validation set, as `known`. Triples with a name that was never fitted are counted in `skipped`.
   */
  async evaluate(
    triples: GraphInput,
    options: z.input<typeof evaluationOptions> & Controls = {},
  ): Promise<LinkMetrics & { evaluated: number; skipped: number }> {
    const [controls, rest] = splitControls(options);
    const { known } = parseOptions('', evaluationOptions, rest);
    const given = await toGraph(triples, controls);
    const test = this.encode([given]);
    if (test.heads.length === 0)
      throw new InputError(
        `None of the ${given.tails.length} triples to evaluate has a fitted head, relation and tail.`,
      );
    const all = this.encode([this.stored.graph, given, await toGraph(known, controls)]);
    const metrics = await rankTriples(
      this.scorerFor(controls),
      test,
      all,
      this.relations.names.length,
      controls,
    );
    return { ...metrics, evaluated: test.heads.length, skipped: given.tails.length - test.heads.length };
  }

  save(path: string): Promise<void> {
    return saveArtifact(path, STORED, this.stored);
  }

  private predict(
    anchorName: string,
    relationName: string,
    predictsHead: boolean,
    options: PredictionOptions,
  ): Prediction[] {
    const { count, onlyNew } = parseOptions('', predictionOptions, options);
    const [anchor, relation] = [this.numberOf('entity', anchorName), this.numberOf('relation', relationName)];
    const closeness = this.scorerFor({})
      .distances([anchor], relation, predictsHead)
      .data.map((distance) => -distance);
    if (onlyNew) {
      const { offsets, relations, tails } = this.stored.graph;
      const [anchors, answers] = predictsHead ? [tails, owners(offsets)] : [owners(offsets), tails];
      anchors.forEach(
        (entity, edge) =>
          entity === anchor && relations[edge] === relation && (closeness[answers[edge]] = -Infinity),
      );
    }
    return topIndices(closeness, count).map((entity) => ({
      entity: this.entities.names[entity],
      distance: -closeness[entity],
    }));
  }

  private scorerFor(controls: Controls): Scorer {
    const threads = threadCount(controls.threads ?? this.threads);
    if (this.scorer?.threads !== threads)
      this.scorer = new Scorer(this.settings, this.stored.trained, this.relations.names.length, threads);
    return this.scorer;
  }

  private indexOf(what: 'entity' | 'relation', name: string): number {
    this.indices ??= {
      entity: new IdIndex(this.entities.names),
      relation: new IdIndex(this.relations.names),
    };
    return this.indices[what].indexOf(name);
  }

  private numberOf(what: 'entity' | 'relation', name: string): number {
    const number = this.indexOf(what, name);
    if (number < 0) throw new InputError(`The fitted graph has no ${what} ${quote(String(name))}.`);
    return number;
  }

  /** The graphs' triples as this model's indices, without those that have an unknown name. */
  private encode(graphs: Graph[]): TripleColumns {
    const columns = [new IntBuffer(), new IntBuffer(), new IntBuffer()];
    for (const graph of graphs) {
      const entities = graph.entityIds.map((name) => this.indexOf('entity', name));
      const relations = graph.relationIds.map((name) => this.indexOf('relation', name));
      owners(graph.offsets).forEach((head, edge) => {
        const triple = [entities[head], relations[graph.relations[edge]], entities[graph.tails[edge]]];
        if (!triple.includes(-1)) triple.forEach((value, part) => columns[part].push(value));
      });
    }
    const [heads, relations, tails] = columns.map((column) => column.toArray());
    return { heads, relations, tails };
  }
}
