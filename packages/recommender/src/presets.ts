import type { Preset } from './neural/settings';

export const PRESETS = {
  /** The parts' defaults, which were chosen on validation data. */
  nrteh: {
    newsEncoder: { name: 'topic-entity' },
    userEncoder: { name: 'topic-propagation' },
    predictor: { name: 'dot' },
  },
  /** The equations as printed. */
  'nrteh-paper': {
    newsEncoder: { name: 'topic-entity', explicitTopics: false },
    userEncoder: { name: 'topic-propagation', hopZero: false, learnedScales: false, sharedTaste: false },
    predictor: { name: 'dot' },
    features: { centre: false, topics: { temperature: 1, ownVector: 0 } },
    training: { loss: 'cross-entropy', negatives: 1, epochs: 10, learningRate: 0.001, l2: 1e-5 },
  },
} satisfies Record<string, Preset>;
