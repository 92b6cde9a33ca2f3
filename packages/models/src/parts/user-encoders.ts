import {
  AdditiveAttentionEncoder,
  additiveAttentionOptions,
  CandidateAttentionEncoder,
  candidateAttentionOptions,
  GruEncoder,
  gruOptions,
  MeanEncoder,
  meanOptions,
  RippleEncoder,
  rippleOptions,
  SelfAttentionEncoder,
  selfAttentionOptions,
  TopicPropagationEncoder,
  topicPropagationOptions,
  type Knowledge,
  type UserEncoder,
} from '@newsloom/user-encoder';
import type { Kinds } from '@newsloom/features';
import type { LaterInputs } from './inputs';

function withGraph({ dimensions, entityDimensions, knowledge }: LaterInputs): {
  dimensions: number;
  entityDimensions: number;
  knowledge: Knowledge;
} {
  return { dimensions, entityDimensions, knowledge: (knowledge?.graph && knowledge) as Knowledge };
}

export const USER_ENCODERS: Kinds<LaterInputs, UserEncoder> = {
  'topic-propagation': {
    summary: "NRTEH's: self-attention over topics, and propagation along the graph",
    options: topicPropagationOptions,
    uses: ['knowledge'],
    build: (inputs, options) => new TopicPropagationEncoder(withGraph(inputs), options),
  },
  mean: {
    summary: 'The mean of the clicks',
    options: meanOptions,
    build: (inputs, options) => new MeanEncoder(inputs, options),
  },
  gru: {
    summary: "LSTUR's: a GRU over the clicks, and a long-term vector for each reader",
    options: gruOptions,
    build: (inputs, options) => new GruEncoder(inputs, options),
  },
  'self-attention': {
    summary: "NRMS's: multi-head self-attention over the clicks",
    options: selfAttentionOptions,
    build: (inputs, options) => new SelfAttentionEncoder(inputs, options),
  },
  'additive-attention': {
    summary: "NAML's: the clicks, weighted by attention",
    options: additiveAttentionOptions,
    build: (inputs, options) => new AdditiveAttentionEncoder(inputs, options),
  },
  'candidate-attention': {
    summary: "DKN's: the clicks, weighted by their bearing on the candidate",
    options: candidateAttentionOptions,
    build: (inputs, options) => new CandidateAttentionEncoder(inputs, options),
  },
  ripple: {
    summary: "RippleNet's: ripple sets in the graph, with the candidate as query",
    options: rippleOptions,
    uses: ['knowledge'],
    needs: 'graph',
    build: (inputs, options) => new RippleEncoder(withGraph(inputs), options),
  },
};
