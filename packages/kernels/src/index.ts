export { roundUp, type Address, type Struct } from './address';
export { enableFastMath } from './fast-math';
export { Binary, Distance, Loss, Projection, Unary } from './generated/kernels';
export { LaneTable } from './lane-table';
export { multiply, type Product } from './matrix-product';
export { kernelIdentity, type Variant } from './module';
export { ProductIndex } from './product-index';
export { CosineIndex } from './similarity';
export { MAX_THREADS, threadCount, unpad, Workspace, type PaddedRows, type Work } from './workspace';
