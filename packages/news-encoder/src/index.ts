export { InputError } from '@newsloom/core';
export { useSimdBackend } from '@newsloom/layers';
export type { NewsEncoder } from './news-encoder';
export { TopicEntityEncoder, topicEntityOptions, type TopicEntityInputs } from './topic-entity';
