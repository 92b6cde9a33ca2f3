// An ESLint rule. eslint-plugin-import's own lets a circle pass if it goes through an import of types.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ts from 'typescript';

function fileNamed(specifier, importer) {
  const stem = resolve(dirname(importer), specifier);
  return specifier.startsWith('.') ? [`${stem}.ts`, `${stem}/index.ts`].find(existsSync) : undefined;
}

const importsOf = (file, text = readFileSync(file, 'utf8')) =>
  ts.preProcessFile(text).importedFiles.flatMap(({ fileName }) => fileNamed(fileName, file) ?? []);

export const noImportCycle = {
  create: (context) => ({
    Program(node) {
      const { filename, sourceCode } = context;
      const paths = new Map(importsOf(filename, sourceCode.text).map((file) => [file, [file]]));
      for (const [file, path] of paths) {
        if (file === filename)
          return context.report({
            node,
            message: `This file imports itself: ${path.map((step) => relative(dirname(filename), step)).join(' → ')}`,
          });
        for (const next of importsOf(file)) paths.getOrInsert(next, [...path, next]);
      }
    },
  }),
};
