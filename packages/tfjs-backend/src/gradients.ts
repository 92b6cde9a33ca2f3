import * as tf from '@tensorflow/tfjs-core';
import './generated/stock-registrations.js';

// Gradients are global, so these use ordinary ops and hold on any backend.

/** Undoes broadcasting. */
function sumTo(gradient: tf.Tensor, shape: number[]): tf.Tensor {
  const axes = tf.backend_util.getReductionAxes(shape, gradient.shape);
  return tf.reshape(axes.length > 0 ? tf.sum(gradient, axes) : gradient, shape);
}

function asMatrix(tensor: tf.Tensor): tf.Tensor {
  return tf.reshape(tensor, [
    tf.util.sizeFromShape(tensor.shape.slice(0, -1)),
    tensor.shape[tensor.rank - 1],
  ]);
}

/** The stock gradient throws when one matrix serves a whole batch. */
const matMulGradient: tf.GradConfig = {
  kernelName: 'BatchMatMul',
  inputsToSave: ['a', 'b'],
  gradFunc: (gradient, [a, b], attributes) => {
    const { transposeA, transposeB } = attributes as unknown as tf.BatchMatMulAttrs;
    const dy = gradient as tf.Tensor;
    const [left, right] = b.rank === 2 && !transposeA ? [asMatrix(a), asMatrix(dy)] : [a, dy];
    return {
      a: () =>
        sumTo(
          transposeA ? tf.matMul(b, dy, transposeB, true) : tf.matMul(dy, b, false, !transposeB),
          a.shape,
        ),
      b: () =>
        sumTo(
          transposeB ? tf.matMul(right, left, true, transposeA) : tf.matMul(left, right, !transposeA, false),
          b.shape,
        ),
    };
  },
};

/** The stock gradient multiplies by a tensor of ones that it builds in JavaScript. */
function reductionGradient(kernelName: 'Sum' | 'Mean'): tf.GradConfig {
  return {
    kernelName,
    inputsToSave: ['x'],
    gradFunc: (gradient, [x], attributes) => {
      const axes = tf.util.parseAxisParam((attributes as unknown as tf.SumAttrs).axis, x.shape);
      const dy = tf.reshape(
        gradient as tf.Tensor,
        x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size)),
      );
      return { x: () => tf.broadcastTo(kernelName === 'Mean' ? tf.mul(dy, dy.size / x.size) : dy, x.shape) };
    },
  };
}

const stockGather = tf.getGradient('GatherV2');

/** The stock gradient transposes twice, even along the first axis. */
const gatherGradient: tf.GradConfig = {
  ...stockGather,
  gradFunc: (gradient, [x, indices], attributes) => {
    const { axis, batchDims } = attributes as unknown as tf.GatherV2Attrs;
    if (axis !== 0 || batchDims) return stockGather.gradFunc(gradient, [x, indices], attributes);
    const rows = tf.reshape(gradient as tf.Tensor, [indices.size, ...x.shape.slice(1)]);
    return {
      x: () => tf.unsortedSegmentSum(rows, tf.reshape<tf.Rank.R1>(indices, [indices.size]), x.shape[0]),
      indices: () => indices,
    };
  },
};

/** The stock gradient masks every element, for the sake of ids that are in no segment. Here those take a row of zeros. */
const segmentSumGradient: tf.GradConfig = {
  kernelName: 'UnsortedSegmentSum',
  inputsToSave: ['segmentIds'],
  gradFunc: (gradient, [segmentIds]) => {
    const dy = gradient as tf.Tensor;
    const [segments] = dy.shape;
    const rows = Int32Array.from(segmentIds.dataSync()).map((id) =>
      id >= 0 && id < segments ? id : segments,
    );
    const table = rows.includes(segments) ? tf.concat([dy, tf.zeros(dy.shape.with(0, 1))]) : dy;
    return { x: () => tf.gather(table, tf.tensor(rows, segmentIds.shape, 'int32')) };
  },
};

/** Runs on import. Loading tfjs-node afterwards puts the stock gradients back, so call it again then. */
export function registerGradients(): void {
  [
    matMulGradient,
    reductionGradient('Sum'),
    reductionGradient('Mean'),
    gatherGradient,
    segmentSumGradient,
  ].forEach(tf.registerGradient);
}
