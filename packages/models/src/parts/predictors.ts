import {
  cosineOptions,
  CosinePredictor,
  deepFmOptions,
  DeepFmPredictor,
  dotOptions,
  DotPredictor,
  fmOptions,
  FmPredictor,
  mlpOptions,
  MlpPredictor,
  twoTowersOptions,
  TwoTowersPredictor,
  wideDeepOptions,
  WideDeepPredictor,
  type FieldInputs,
  type Predictor,
} from '@newsloom/predictor';
import type { Kind, Kinds, Options } from '@newsloom/features';
import type { LaterInputs } from './inputs';

function onFields(
  Built: new (inputs: FieldInputs, options: Options) => Predictor,
): Kind<LaterInputs, Predictor> {
  return {
    uses: ({ words }) => (words ? ['tfIdf'] : []),
    build: (inputs, options) =>
      new Built({ dimensions: inputs.dimensions, words: options.words ? inputs.tfIdf : undefined }, options),
  };
}

export const PREDICTORS: Kinds<LaterInputs, Predictor> = {
  dot: { summary: 'The dot product', options: dotOptions, build: (_, options) => new DotPredictor(options) },
  cosine: {
    summary: 'The cosine, times a learned factor',
    options: cosineOptions,
    build: (_, options) => new CosinePredictor(options),
  },
  'two-towers': {
    summary: "DSSM's: tanh layers for each side, then the cosine",
    options: twoTowersOptions,
    build: (inputs, options) => new TwoTowersPredictor(inputs, options),
  },
  mlp: {
    summary: "DKN's: a network on both vectors",
    options: mlpOptions,
    build: (inputs, options) => new MlpPredictor(inputs, options),
  },
  fm: {
    summary: "A factorisation machine on both vectors and both sides' TF-IDF",
    options: fmOptions,
    ...onFields(FmPredictor),
  },
  'wide-deep': {
    summary: 'A linear model with cross products, plus a network, on the same input',
    options: wideDeepOptions,
    ...onFields(WideDeepPredictor),
  },
  deepfm: {
    summary: 'A factorisation machine, plus a network on its embeddings',
    options: deepFmOptions,
    ...onFields(DeepFmPredictor),
  },
};
