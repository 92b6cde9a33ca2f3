export { InputError } from '@newsloom/core';
export { toGraph } from '@newsloom/kg-embed';
export { useSimdBackend } from '@newsloom/layers';
export { MeanEncoder, meanOptions } from './mean';
export {
  TopicPropagationEncoder,
  topicPropagationOptions,
  type TopicPropagationInputs,
} from './topic-propagation';
export type { Readers, UserEncoder } from './user-encoder';
