import { checkAccess, serve as listen } from '@newsloom/server';
import { progress } from '../progress';
import { stopSignal } from '../signals';
import { loadModel, type FromOptions } from './load';

export interface ServeOptions extends FromOptions {
  host: string;
  port: number;
  database?: string;
  apiKey?: string;
}

export async function serve(options: ServeOptions): Promise<void> {
  const { host, port, database = `${options.from}.db` } = options;
  const apiKey = options.apiKey || undefined;
  checkAccess(host, apiKey);
  const { model } = await loadModel(options);
  const server = await listen(model, { host, port, database, apiKey });
  progress.say(
    `Serving ${model.info.settings.name} at ${server.url}, with articles and events in ${database}`,
  );
  await stopSignal();
  await server.close();
}
