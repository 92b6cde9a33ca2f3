import {
  forEachRow,
  InputError,
  mixSeeds,
  normalise,
  Random,
  range,
  Stage,
  type Controls,
  type Graph,
} from '@newsloom/core';
import { Workspace } from '@newsloom/kernels';
import { flatTriples } from './graph';
import { LOSSES, type GraphSettings } from './settings';
import { createTables, type Parameters, type Tables } from './tables';

export interface Trained {
  entities: Parameters;
  relations: Parameters;
  /** The mean loss of a triple, in each epoch. */
  losses: number[];
}

/** With this many negatives or more, a group of triples shares one draw, which then stays in the cache. */
const MIN_SHARED_NEGATIVES = 8;
const GROUP_SIZE = 16;
const MAX_TRIPLES_PER_ROUND = 2048;
/** About as many multiplications as keep a round to a few milliseconds. */
const WORK_PER_ROUND = 2 ** 24;
/** With fewer rounds an epoch, lanes would drift too far apart. */
const MIN_ROUNDS = 4;

/** Every projection starts as the identity, or near it. */
async function initialise(
  { entities, relations }: Tables,
  { model, dimensions, seed }: GraphSettings,
  controls: Controls,
): Promise<void> {
  const random = new Random(seed);
  await forEachRow(entities.rows, (entity) => entities.randomise(entity, 0, random), controls);
  for (let relation = 0; relation < relations.rows; relation++) {
    relations.randomise(relation, 0, random);
    if (model === 'transh' || model === 'transd') relations.randomise(relation, 1, random);
    for (let axis = 0; model === 'transr' && axis < dimensions; axis++)
      relations.part(relation, 1 + axis)[axis] = 1;
  }
}

async function shuffledTriples(workspace: Workspace, graph: Graph, seed: number): Promise<Int32Array> {
  const triples = flatTriples(graph);
  const shuffled = workspace.ints(triples.length);
  const random = new Random(seed);
  // Fisher and Yates's shuffle, inside out.
  await forEachRow(graph.tails.length, (index) => {
    const place = random.below(index + 1);
    for (let part = 0; part < 3; part++) {
      shuffled[3 * index + part] = shuffled[3 * place + part];
      shuffled[3 * place + part] = triples[3 * index + part];
    }
  });
  return shuffled;
}

export async function train(graph: Graph, settings: GraphSettings, controls: Controls): Promise<Trained> {
  const { dimensions, negatives, epochs, seed } = settings;
  const count = graph.tails.length;
  if (count === 0) throw new InputError('There are no triples to learn from.');
  const stage = new Stage('Graph vectors', epochs * count, controls);
  const workspace = new Workspace(controls.threads);
  const groupSize = negatives >= MIN_SHARED_NEGATIVES ? GROUP_SIZE : 1;
  const tripleWork = (negatives + 2) * dimensions * (settings.model === 'transr' ? dimensions : 1);
  const chunkSize = Math.min(
    MAX_TRIPLES_PER_ROUND,
    groupSize * Math.ceil(WORK_PER_ROUND / tripleWork / groupSize),
  );
  const chunkCount = Math.ceil(count / chunkSize);
  const lanes = Math.max(1, Math.min(workspace.threads, Math.floor(chunkCount / MIN_ROUNDS)));
  const negativesPerRound = Math.ceil(chunkSize / groupSize) * negatives;
  const tables = createTables(workspace, settings, {
    ...{ lanes, negativesPerRound },
    entities: graph.entityIds.length,
    relations: graph.relationIds.length,
    triplesPerRound: chunkSize,
  });
  await initialise(tables, settings, controls);
  workspace.reserveScratch(
    4 *
      ((negatives + 8) * (tables.entities.parameters + 4) + tables.relations.parameters + negativesPerRound),
  );

  const laneLosses = workspace.uninitialised(Float64Array, lanes);
  const job = workspace.struct('TranslationTraining', {
    ...{ negatives, groupSize },
    model: tables.struct,
    triples: await shuffledTriples(workspace, graph, seed),
    loss: LOSSES[settings.loss],
    margin: settings.margin,
    sharpness: 1 / settings.temperature,
    adagrad: settings.optimiser === 'adagrad',
    unitEntities: settings.unitEntities,
    weightDecay: settings.weightDecay,
    losses: laneLosses,
  });
  const chunks = workspace.ints(2 * lanes);
  const losses: number[] = [];
  let trained = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    const order = new Random(seed, epoch).shuffle(range(chunkCount));
    laneLosses.fill(0);
    for (let first = 0; first < chunkCount; first += lanes) {
      let roundSize = 0;
      for (let lane = 0; lane < lanes; lane++) {
        chunks[2 * lane] = first + lane < chunkCount ? order[first + lane] * chunkSize : count;
        chunks[2 * lane + 1] = Math.min(count, chunks[2 * lane] + chunkSize);
        roundSize += chunks[2 * lane + 1] - chunks[2 * lane];
      }
      const rate = settings.learningRate * (1 - trained / (epochs * count));
      workspace.run(
        'trainTranslations',
        { count: lanes, grain: 1 },
        job,
        chunks,
        rate,
        mixSeeds(seed, epoch),
      );
      tables.entities.lanes.merge();
      tables.relations.lanes.merge();
      trained += roundSize;
      await stage.advance(roundSize);
    }
    losses.push(laneLosses.reduce((sum, loss) => sum + loss) / count);
    if (!Number.isFinite(losses[epoch]))
      throw new InputError(`Training diverged. Lower learningRate from ${settings.learningRate}.`);
  }
  // A merge of lanes leaves a vector slightly off length 1.
  if (settings.unitEntities && lanes > 1)
    await forEachRow(tables.entities.rows, (entity) => normalise(tables.entities.part(entity, 0)));
  return { entities: await tables.entities.read(), relations: await tables.relations.read(), losses };
}
