import { setFlagsFromString } from 'node:v8';
import { BINARIES } from './generated/kernels';

export type Variant = keyof typeof BINARIES;
export type KernelExports = Record<string, (...values: number[]) => void>;

/** A flag that V8 does not expect can abort the process, so flags are set only on the Node that they were tested with. */
const TESTED_NODE_MAJOR = 26;

let chosen: { variant: Variant; module: WebAssembly.Module } | undefined;

function compile(variant: Variant): typeof chosen {
  const bytes = Buffer.from(BINARIES[variant], 'base64');
  return WebAssembly.validate(bytes) ? { variant, module: new WebAssembly.Module(bytes) } : undefined;
}

/** The compiled kernels. The first call settles the variant for the rest of the process. */
export function kernelModule(): NonNullable<typeof chosen> {
  chosen ??= compile('fused') ?? compile('plain');
  if (!chosen) throw new Error('newsloom needs WebAssembly SIMD and threads, which this runtime lacks.');
  return chosen;
}

/** Sets V8's flags and takes the fastest variant that passes `isRight`; does nothing once a kernel has run. */
export function chooseFastestVariant(isRight: () => boolean): Variant {
  if (chosen) return chosen.variant;
  if (Number.parseInt(process.versions.node) !== TESTED_NODE_MAJOR) {
    chosen = compile('plain');
    return kernelModule().variant;
  }
  // The check below must see optimised code, and a kernel's first call may be a long one, so Liftoff is skipped.
  // Inlining needs Liftoff's profile, and V8 aborts unless it is turned off first.
  for (const flag of ['--no-wasm-inlining', '--no-wasm-inlining-call-indirect', '--no-liftoff'])
    setFlagsFromString(flag);
  const canWiden = process.arch === 'x64';
  if (canWiden) setFlagsFromString('--experimental-wasm-revectorize');
  chosen = compile(canWiden ? 'wide' : 'fused');
  if (!chosen || !isRight()) {
    if (canWiden) setFlagsFromString('--no-experimental-wasm-revectorize');
    chosen = compile('plain');
  }
  return kernelModule().variant;
}
