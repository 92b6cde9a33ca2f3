// From a safetensors file to the layout that the kernel reads.
import { addScaled, explainFileError, InputError } from '@newsloom/core';
import type { Struct, Workspace } from '@newsloom/kernels';
import { open, type FileHandle } from 'node:fs/promises';
import type { Config } from './config';

/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

/** Fills an array with the tensor of a name. */
type Read = (name: string, target: Float32Array) => Promise<void>;

/** The file is the header's length in 8 bytes, the header as JSON, and then the tensors. */
async function readerOf(file: FileHandle, path: string): Promise<Read> {
  const damaged = new InputError(`${path}: not a safetensors file, or one that is cut short.`);
  async function fill<View extends NodeJS.ArrayBufferView>(view: View, position: number): Promise<View> {
    if ((await file.read(view, 0, view.byteLength, position)).bytesRead < view.byteLength) throw damaged;
    return view;
  }
  const length = Number((await fill(Buffer.alloc(8), 0)).readBigUInt64LE());
  if (length > MAX_HEADER_BYTES) throw damaged;
  const header = await fill(Buffer.alloc(length), 8)
    .then((bytes) => JSON.parse(bytes.toString()))
    .catch(() => Promise.reject(damaged));
  return async (name, target) => {
    const spellings = [name, name.replace(/Norm\.weight$/, 'Norm.gamma').replace(/Norm\.bias$/, 'Norm.beta')];
    const tensor = spellings.map((own) => header[own] ?? header[`bert.${own}`]).find(Boolean);
    if (tensor?.shape.reduce((all: number, size: number) => all * size, 1) !== target.length)
      throw new InputError(
        `${path}: expected a tensor ${name} with ${target.length} values, as config.json says.`,
      );
    const position = 8 + length + tensor.data_offsets[0];
    if (tensor.dtype === 'F32') await fill(target, position);
    else if (tensor.dtype === 'F16')
      target.set(new Float16Array((await fill(new Uint16Array(target.length), position)).buffer));
    else if (tensor.dtype === 'BF16') {
      const bits = new Uint32Array(target.buffer, target.byteOffset, target.length);
      (await fill(new Uint16Array(target.length), position)).forEach(
        (half, index) => (bits[index] = half << 16),
      );
    } else throw new InputError(`${path}: expected weights as F32, F16 or BF16, found ${tensor.dtype}.`);
  };
}

async function layOut(read: Read, config: Config, workspace: Workspace): Promise<Struct<'Bert'>> {
  const { hidden_size: width, intermediate_size: inner, num_hidden_layers: layers } = config;
  const floats = (count: number): Float32Array => workspace.uninitialised(Float32Array, count);
  const [words, positions, types] = await Array.fromAsync(
    Object.entries({
      word: config.vocab_size,
      position: config.max_position_embeddings,
      token_type: config.type_vocab_size,
    }),
    async ([name, rows]) => {
      const table = floats(rows * width);
      await read(`embeddings.${name}_embeddings.weight`, table);
      return table;
    },
  );
  for (let first = 0; first < positions.length; first += width)
    addScaled(positions.subarray(first, first + width), types.subarray(0, width), 1);

  const weights = floats(2 * width + layers * (4 * width * width + 2 * width * inner + inner + 9 * width));
  const unpacked = floats(width * Math.max(width, inner));
  let used = 0;
  const next = (count: number): Float32Array => weights.subarray(used, (used += count));
  async function norm(name: string): Promise<void> {
    for (const part of ['weight', 'bias']) await read(`${name}.LayerNorm.${part}`, next(width));
  }
  /** Several names make one layer, with their outputs side by side. */
  async function dense(names: string[], inputs: number, outputs: number): Promise<void> {
    for (const name of names) {
      await read(`${name}.weight`, unpacked.subarray(0, inputs * outputs));
      workspace.run('packDense', { count: outputs / 16, grain: 4 }, next(inputs * outputs), unpacked, inputs);
    }
    for (const name of names) await read(`${name}.bias`, next(outputs));
  }
  await norm('embeddings');
  for (let number = 0; number < layers; number++) {
    const layer = `encoder.layer.${number}`;
    await dense(
      ['query', 'key', 'value'].map((part) => `${layer}.attention.self.${part}`),
      width,
      width,
    );
    await dense([`${layer}.attention.output.dense`], width, width);
    await norm(`${layer}.attention.output`);
    await dense([`${layer}.intermediate.dense`], width, inner);
    await dense([`${layer}.output.dense`], inner, width);
    await norm(`${layer}.output`);
  }
  workspace.free(types, unpacked);
  const rest = {
    heads: config.num_attention_heads,
    epsilon: config.layer_norm_eps,
    poolsFirst: Number(config.poolsFirst),
  };
  return workspace.struct('Bert', { words, positions, weights, width, inner, layers, ...rest });
}

export async function readWeights(
  path: string,
  config: Config,
  workspace: Workspace,
): Promise<Struct<'Bert'>> {
  try {
    await using file = await open(path);
    return await layOut(await readerOf(file, path), config, workspace);
  } catch (error) {
    throw explainFileError(path, error);
  }
}
