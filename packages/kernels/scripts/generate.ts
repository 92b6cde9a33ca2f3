// Compiles the kernels once for each variant, and writes them with their signatures as TypeScript.
import asc from 'assemblyscript/asc';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const VARIANTS = {
  plain: { fused: false, wide: false },
  fused: { fused: true, wide: false },
  wide: { fused: true, wide: true },
};

async function compile({ fused, wide }: { fused: boolean; wide: boolean }): Promise<string> {
  let binary = '';
  const { error, stderr } = await asc.main(
    [
      'assembly/index.ts --outFile kernels.wasm -O3 --noAssert --runtime stub --debug --disableWarning 201',
      '--importMemory --sharedMemory --noExportMemory --initialMemory 1 --maximumMemory 65536',
      `--enable threads,simd${fused ? ',relaxed-simd' : ''} --use abort=`,
      `--use FUSED_MULTIPLY_ADD=${Number(fused)} --use WIDE_VECTORS=${Number(wide)}`,
    ].flatMap((options) => options.split(' ')),
    {
      // TypeScript's tools cannot parse a decorator on a function, so the source has it as a comment.
      readFile: (name, folder) =>
        existsSync(join(folder, name))
          ? readFileSync(join(folder, name), 'utf8').replaceAll('// @inline', '@inline')
          : null,
      writeFile: (_, content) => void (binary = Buffer.from(content).toString('base64')),
    },
  );
  if (error) throw new Error(stderr.toString());
  return binary;
}

const source = readdirSync('assembly', { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.ts'))
  .sort()
  .map((name) => readFileSync(join('assembly', name), 'utf8'))
  .join('\n')
  .replaceAll(/\/\*.*?\*\//gs, '');

/** The `name: type` pairs in a parameter list or class body, with TypeScript's type for each. */
function fieldsOf(declarations: string): { name: string; type: string; isFloat: boolean }[] {
  return [...declarations.matchAll(/(\w+): (\w+)/g)].map(([, name, type]) => ({
    name,
    type: /^[A-Z]/.test(type) ? `Struct<'${type}'>` : type === 'usize' ? 'Address' : 'number | boolean',
    isFloat: type === 'f32',
  }));
}

const declare = (declarations: string): string =>
  fieldsOf(declarations)
    .map(({ name, type }) => `${name}: ${type}`)
    .join(', ');
const kernels = [...source.matchAll(/export function (\w+)\(\s*from: i32,\s*to: i32,([^)]*)\)/g)];
const structs = [...source.matchAll(/export class (\w+) \{([^}]*)\}/g)];
const layouts = structs.map(([, name, body]) => [
  name,
  fieldsOf(body).map((field) => [field.name, field.isFloat]),
]);
const binaries: Record<string, string> = {};
for (const [name, variant] of Object.entries(VARIANTS)) binaries[name] = await compile(variant);

mkdirSync('src/generated', { recursive: true });
writeFileSync(
  'src/generated/kernels.ts',
  `import type { Address, Struct } from '../address';
export interface KernelArguments { ${kernels.map(([, name, rest]) => `${name}: [${declare(rest)}];`).join('\n')} }
export interface StructFields { ${structs.map(([, name, body]) => `${name}: { ${declare(body)} };`).join('\n')} }
${[...source.matchAll(/export enum \w+ \{[^}]*\}/g)].join('\n')}
export const STRUCT_LAYOUTS: Record<keyof StructFields, [field: string, isFloat: boolean][]> = ${JSON.stringify(Object.fromEntries(layouts))};
export const BINARIES: Record<'plain' | 'fused' | 'wide', string> = ${JSON.stringify(binaries)};
export const BUILD_ID: string = '${createHash('sha256').update(JSON.stringify(binaries)).digest('hex').slice(0, 16)}';
`,
);
