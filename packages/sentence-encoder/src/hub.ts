// A model's files: in a folder, or from Hugging Face through a cache.
import { InputError, quote, Stage, writeAtomically, type Controls } from '@newsloom/core';
import envPaths from 'env-paths';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Each file that is read, and whether a model must have it. */
export const FILES = {
  'config.json': true,
  'modules.json': false,
  'sentence_bert_config.json': false,
  '1_Pooling/config.json': false,
  'tokenizer_config.json': false,
  'tokenizer.json': true,
  'model.safetensors': true,
};

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const COMMIT = /^[0-9a-f]{40}$/;

export interface Location {
  /** A name on the hub, or a whole path. */
  model: string;
  /** The hub's commit. */
  revision?: string;
  folder: string;
}

async function request(
  name: string,
  revision: string,
  file: string,
  options: RequestInit,
): Promise<Response | undefined> {
  const { HF_ENDPOINT = 'https://huggingface.co', HF_TOKEN, HF_HUB_OFFLINE = '' } = process.env;
  const advice = 'It can also be given as a folder.';
  if (/^(1|true|yes|on)$/i.test(HF_HUB_OFFLINE))
    throw new InputError(`${name} is not in the cache, and HF_HUB_OFFLINE is set. ${advice}`);
  const url = `${HF_ENDPOINT.replace(/\/$/, '')}/${name}/resolve/${encodeURIComponent(revision)}/${file}`;
  const headers = HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : undefined;
  const response = await fetch(url, { ...options, headers }).catch((error) => {
    options.signal?.throwIfAborted();
    throw new InputError(`${name} could not be downloaded: ${error.cause?.code ?? error.message}. ${advice}`);
  });
  if (response.status < 400) return response;
  await response.body?.cancel();
  if (response.status === 404 && !FILES[file as keyof typeof FILES]) return undefined;
  throw new InputError(
    `${name} is no folder, and Hugging Face gives no ${file} for it (${response.status}). Check the name; a private model needs HF_TOKEN.`,
  );
}

/** Only the first reply names the commit, so redirects are not followed. A renamed model's first reply does not. */
async function commitOf(name: string, revision: string, { signal }: Controls): Promise<string> {
  for (const redirect of ['manual', 'follow'] as const) {
    const commit = (
      await request(name, revision, 'config.json', { method: 'HEAD', redirect, signal })
    )?.headers.get('x-repo-commit');
    if (commit && COMMIT.test(commit)) return commit;
  }
  throw new InputError(`${name}: Hugging Face names no commit for ${quote(revision)}.`);
}

async function download(response: Response, path: string, what: string, controls: Controls): Promise<void> {
  const stage = new Stage(
    `Downloading ${what}`,
    Number(response.headers.get('content-length')) || 1,
    controls,
  );
  await writeAtomically(path, async (write) => {
    try {
      for await (const piece of response.body as unknown as AsyncIterable<Uint8Array>) {
        await write([piece]);
        await stage.advance(piece.length);
      }
    } catch (error) {
      throw error instanceof TypeError
        ? new InputError(`The download of ${what} broke off. Try again.`)
        : error;
    }
  });
  await stage.finish();
}

/** A name keeps the commit that it had when it was first downloaded, so the network is asked once. `check` may refuse it before the large files come. */
export async function locate(
  model: string,
  revision: string = 'main',
  controls: Controls,
  check: (folder: string) => void,
): Promise<Location> {
  if (!COMMIT.test(revision) && statSync(model, { throwIfNoEntry: false })?.isDirectory())
    return { model: resolve(model), folder: resolve(model) };
  if (!HUB_NAME.test(model))
    throw new InputError(`${model}: no such folder, nor a name like sentence-transformers/all-MiniLM-L6-v2.`);
  const home = join(
    process.env.NEWSLOOM_MODELS || join(envPaths('newsloom', { suffix: '' }).cache, 'models'),
    model,
  );
  const pointer = join(home, `${encodeURIComponent(revision)}.txt`);
  const commit = COMMIT.test(revision)
    ? revision
    : existsSync(pointer)
      ? readFileSync(pointer, 'utf8')
      : await commitOf(model, revision, controls);
  const folder = join(home, commit);
  // The weights come last, so with them the folder is whole.
  if (!existsSync(join(folder, 'model.safetensors')))
    for (const file of Object.keys(FILES)) {
      if (file === 'tokenizer.json') check(folder);
      const response = await request(model, commit, file, { signal: controls.signal });
      if (response) await download(response, join(folder, file), `${model}'s ${file}`, controls);
    }
  if (commit !== revision && !existsSync(pointer)) await writeAtomically(pointer, commit);
  return { model, revision: commit, folder };
}
