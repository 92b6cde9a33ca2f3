import type { NeuralOverrides } from './neural/settings';

/** Settings were chosen on validation data; docs/benchmarks.md says how. */
export const PRESETS = {
  nrteh: { newsEncoder: 'topic-entity', userEncoder: 'topic-propagation', predictor: 'dot' },
  /** The equations as printed. */
  'nrteh-paper': {
    newsEncoder: { name: 'topic-entity', explicitTopics: false },
    userEncoder: {
      name: 'topic-propagation',
      attentionDimensions: 300,
      hopZero: false,
      learnedScales: false,
      sharedTaste: false,
    },
    predictor: { name: 'dot', scale: 1 },
    textEmbedder: { categories: false },
    graphEmbedder: { loss: 'margin' },
    features: { centre: false, topics: { temperature: 1, ownVector: 0 } },
    training: {
      loss: 'cross-entropy',
      negatives: 1,
      epochs: 10,
      learningRate: 0.001,
      l2: 1e-5,
      rescale: false,
    },
  },
  lstur: {
    newsEncoder: 'cnn-attention',
    userEncoder: 'gru',
    predictor: { name: 'dot', scale: 4 },
    training: { learningRate: 2e-4, l2: 0.03 },
  },
  libfm: { newsEncoder: 'entity-mean', userEncoder: 'mean', predictor: 'fm' },
  dssm: {
    newsEncoder: 'trigram',
    userEncoder: 'mean',
    predictor: 'two-towers',
    training: { learningRate: 1e-4, l2: 0.3 },
  },
  'wide-deep': { newsEncoder: 'entity-mean', userEncoder: 'mean', predictor: 'wide-deep' },
  deepfm: { newsEncoder: 'entity-mean', userEncoder: 'mean', predictor: 'deepfm' },
  dkn: { newsEncoder: 'kcnn', userEncoder: 'candidate-attention', predictor: 'mlp' },
  ripplenet: {
    newsEncoder: { name: 'entity-mean', words: true },
    userEncoder: 'ripple',
    predictor: { name: 'dot', scale: 1 },
    graphEmbedder: { dimensions: 100 },
    training: { learningRate: 2e-3, l2: 1e-3 },
  },
  nrms: {
    newsEncoder: 'self-attention',
    userEncoder: 'self-attention',
    predictor: { name: 'dot', scale: 5 },
    training: { learningRate: 2e-4, l2: 0.03 },
  },
  naml: {
    newsEncoder: 'multi-view',
    userEncoder: 'additive-attention',
    predictor: 'dot',
    training: { learningRate: 5e-5, l2: 0.03 },
  },
} satisfies Record<string, NeuralOverrides>;
