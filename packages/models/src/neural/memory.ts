import { distinctOf, type TrainingData } from '@newsloom/core';
import { checkFits } from '@newsloom/kernels';
import { subgraph } from '@newsloom/kg-embed';
import { hasUsableGraph, MIN_HOPS, type FeatureName } from '@newsloom/features';
import type { NeuralSettings } from './settings';

/** Training holds each weight with its first value, Adam's two moments, its average, and the best and latest copies. */
const WEIGHT_COPIES = 7;

/**
 * Refuses a model with a stage that cannot fit, before any stage runs. Each figure counts only the large tables, in
 * floats, so nothing that fits is refused. A part of the user's own counts as nothing.
 */
export function checkMemory(
  settings: NeuralSettings,
  used: ReadonlySet<FeatureName>,
  { catalogue, train, fittable }: TrainingData,
): void {
  const { textEmbedder, graphEmbedder, userEncoder, training } = settings;
  const { articles, graph } = catalogue;
  const sizeOf = (value: unknown): number => Number(value) || 0;
  const text =
    used.has('topics') || used.has('words') || used.has('tfIdf') ? sizeOf(textEmbedder.dimensions) : 0;
  const check = (what: string, floats: Record<string, number>): void => {
    const [[setting]] = Object.entries(floats).sort(([, left], [, right]) => right - left);
    checkFits(what, 4 * Object.values(floats).reduce((sum, count) => sum + count), setting);
  };
  if (textEmbedder.name === 'doc2vec')
    check('Learning title vectors', { 'textEmbedder.dimensions': fittable.length * text });

  const hops = sizeOf(userEncoder.hops);
  const d =
    used.has('knowledge') && graph && hasUsableGraph(catalogue) ? sizeOf(graphEmbedder.dimensions) : 0;
  // Finding the part of the graph that is used takes a while, so a small graph is spared it.
  const isLarge = graph && graph.entityIds.length * d > 2 ** 26;
  const entities = isLarge
    ? subgraph(graph, articles.entities.values, Math.max(MIN_HOPS, hops)).entities.length
    : 0;
  const matrices = (graph?.relationIds.length ?? 0) * d * d;
  check('Learning entity vectors', {
    'graphEmbedder.dimensions':
      entities * d * (graphEmbedder.name === 'transd' ? 2 : 1) +
      (graphEmbedder.name === 'transr' ? matrices : 0),
  });

  const longest = train.readers.reduce(
    (most, _, at) => Math.max(most, train.histories.offsets[at + 1] - train.histories.offsets[at]),
    0,
  );
  const clicks = Math.min(training.historyLength, longest);
  const attends = userEncoder.name === 'topic-propagation' && userEncoder.attention;
  const hasReaderVectors = userEncoder.name === 'gru';
  check('Training', {
    'textEmbedder.dimensions':
      text *
      ((used.has('topics') ? articles.ids.length : 0) +
        (hasReaderVectors ? WEIGHT_COPIES * distinctOf(train.readers).distinct.length : 0)),
    'graphEmbedder.dimensions': hops > 0 ? entities * d + WEIGHT_COPIES * matrices : 0,
    'training.batchSize or training.historyLength': attends
      ? 4 * Math.min(training.batchSize, train.ids.length) * clicks ** 2
      : 0,
  });
}
