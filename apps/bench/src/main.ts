#!/usr/bin/env node
import { isInputError } from '@newsloom/core';
import { enableFastMath } from '@newsloom/kernels';
import { CommanderError } from 'commander';
import { createProgram, withCommand } from './program';
import { progress } from './progress';

// `npm start` moves to the checkout's root; paths should mean what they did where it was typed.
if (process.env.npm_lifecycle_event === 'start' && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
// A closed pipe, as from `| head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  enableFastMath();
  await createProgram().parseAsync(withCommand(process.argv.slice(2)), { from: 'user' });
} catch (error) {
  progress.end();
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error(isInputError(error) ? `newsloom: ${error.message}` : error);
    process.exitCode = isInputError(error) ? 2 : 1;
  }
}
