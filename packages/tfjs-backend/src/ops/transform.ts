import { groupByKey } from '@newsloom/core';
import * as tf from '@tensorflow/tfjs-core';
import { computed, fusingBackend, indices, onTape } from './fused';
import { workOn } from './listed-rows';

/** [rows, d]: each vector times the d × d matrix that `chosen` names for it. A matrix is one row of `matrices`. The vectors are constants. */
export function transformRows(vectors: tf.Tensor2D, matrices: tf.Tensor2D, chosen: Int32Array): tf.Tensor2D {
  const backend = fusingBackend();
  const [rows, size] = vectors.shape;
  if (!backend) {
    return tf.tidy(() => {
      const selected = tf.reshape(tf.gather(matrices, indices(chosen)), [rows, size, size]);
      return tf.reshape(tf.matMul(tf.expandDims(vectors, 1), selected), [rows, size]);
    });
  }
  const { workspace } = backend;
  const groups = groupByKey(chosen, matrices.shape[0]);
  const run = (constants: tf.Tensor, isGradient: boolean, operand: tf.Tensor): tf.Tensor2D =>
    computed(backend, isGradient ? matrices.shape : vectors.shape, (target) => {
      const [offsets, members] = [workspace.ints(groups.offsets), workspace.ints(groups.values)];
      const job = workspace.struct('Groups', {
        size,
        offsets,
        members,
        vectors: backend.valuesOf(constants),
      });
      workspace.reserveScratch(8 * (size + 80) ** 2);
      workspace.run(
        'transformGroups',
        workOn(groups.offsets, (size * size) / 8),
        job,
        isGradient,
        backend.valuesOf(operand),
        target,
      );
      workspace.free(offsets, members, job);
    });
  return onTape(
    [matrices],
    () => ({ value: run(vectors, false, matrices), saved: [vectors] }),
    (dy, [saved]) => [run(saved, true, dy)],
  );
}
