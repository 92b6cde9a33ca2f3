import { prepareFile } from '../output';
import { progress } from '../progress';
import { loadModel, type FromOptions } from './load';

export interface PredictOptions extends FromOptions {
  data: string;
  out: string;
}

export async function predict(options: PredictOptions): Promise<void> {
  await prepareFile(
    options.out,
    /^(\S+ \[[1-9]\d*(,[1-9]\d*)*\]|PK[^]{10,28}predictions?\.txt)/,
    'a submission',
  );
  const { model, config } = await loadModel(options);
  const count = await model.predict(options.data, options.out, {
    ...config.data,
    onProgress: progress.update,
  });
  progress.say(`Wrote ${count.toLocaleString('en')} impressions to ${options.out}`);
}
