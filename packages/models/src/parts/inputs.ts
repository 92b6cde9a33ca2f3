import { InputError, type Articles } from '@newsloom/core';
import { FEATURE_NAMES, type Computed, type FeatureName } from '@newsloom/features';
import * as tf from '@tensorflow/tfjs-core';

/** What parts are built from. A part can read only the features that its kind `uses`. */
export interface Features extends Computed {
  tf: typeof tf;
  articles: Articles;
  /** The articles that may be learned from: those known by the end of the training period. */
  fittable: Int32Array;
  /** The readers of the training part. */
  readers: Int32Array;
}

/** A user encoder and a predictor are also told of the news encoder. */
export interface LaterInputs extends Features {
  dimensions: number;
  entityDimensions: number;
}

/** Reading a feature that is not `used` names the mistake. Add to the result with `Object.create`, since spreading skips these. */
export function toFeatures(
  { articles, fittable, readers }: Pick<Features, 'articles' | 'fittable' | 'readers'>,
  computed: Partial<Computed>,
  used: ReadonlySet<FeatureName>,
): Features {
  const features = { tf, articles, fittable, readers, ...computed };
  for (const name of FEATURE_NAMES.filter((name) => !used.has(name) && !computed[name])) {
    Object.defineProperty(features, name, {
      get: () => {
        throw new InputError(`A part reads the feature ${name}, so its kind needs uses: ['${name}'].`);
      },
    });
  }
  return features as Features;
}
