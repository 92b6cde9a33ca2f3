import { BUILD_ID } from './generated/kernels';
import { multiply } from './matrix-product';
import { kernelModule } from './module';
import { Workspace } from './workspace';

let identity: string | undefined;

/** (1 + 2⁻¹²)² − (1 + 2⁻¹¹) is 2⁻²⁴ if the product is not rounded before the sum, and otherwise 0. */
function roundsOnce(): boolean {
  const workspace = new Workspace(1);
  const [x, y] = [1 + 2 ** -12, 1 + 2 ** -11];
  const [a, b, c] = [workspace.floats([-y, x]), workspace.floats([1, x]), workspace.floats(1)];
  multiply(workspace, { a, b, c, rows: 1, columns: 1, depth: 2 });
  return c[0] !== 0;
}

/** Names the exact arithmetic in use. Variants round differently, and so do processors with and without a fused multiply-add. */
export function kernelIdentity(): string {
  return (identity ??= `${kernelModule().variant}-${roundsOnce() ? 'fma' : 'nofma'}-${BUILD_ID}`);
}
