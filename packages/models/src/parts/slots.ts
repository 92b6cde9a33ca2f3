/** The parts of the network itself. */
export const NETWORK_SLOTS = ['newsEncoder', 'userEncoder', 'predictor'] as const;
export type NetworkSlot = (typeof NETWORK_SLOTS)[number];

/** The places in a neural model that can be filled by name. */
export const SLOTS = [...NETWORK_SLOTS, 'textEmbedder', 'reducer', 'clusterer', 'graphEmbedder'] as const;
export type Slot = (typeof SLOTS)[number];
