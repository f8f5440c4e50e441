import {createRequire} from 'node:module';
import type {Device} from '@luma.gl/core';
import {decomposeBatch} from '../../../decomposition/src/index.js';
import {createUnclearedDevice, describeAdapter} from '../node-device.js';
import {HELP, parseArguments} from './arguments.js';
import {getCause, UsageError} from './messages.js';
import {type Decomposer, Pipeline} from './pipeline.js';
import {planJobs} from './plan.js';
import {Terminal} from './terminal.js';

export type Surroundings = {
  /** Default: the process's. */
  stdout?: NodeJS.WriteStream;
  /** Default: the process's. */
  stderr?: NodeJS.WriteStream;
  /** Default: on a device of the command's own, made when the first mesh has been read. */
  decompose?: Decomposer;
  /** Threads that parse and print files. Default: by the number of files and cores. */
  threads?: number;
};

/** Runs the `luma-convex` command and returns its exit status. */
export async function runCommand(args: string[], surroundings: Surroundings = {}): Promise<number> {
  const {stdout = process.stdout, stderr = process.stderr} = surroundings;
  // When a reader such as `head` leaves, the files should still be written.
  for (const stream of [stdout, stderr]) stream.on('error', () => {});
  const terminal = new Terminal(stdout, stderr);
  let device: Device | undefined;
  try {
    const request = parseArguments(args);
    if (typeof request === 'string') {
      const {version} = createRequire(import.meta.url)('luma-convex/package.json');
      stdout.write(`${request === 'help' ? HELP : version}\n`);
      return 0;
    }
    const decompose: Decomposer = async (meshes, options) => {
      if (!device) {
        // Dawn may print while it starts.
        terminal.hideProgress();
        device = await createUnclearedDevice({adapter: request.adapter});
        terminal.print(`Adapter: ${describeAdapter(device)}`);
        options.onProgress?.(0);
      }
      return decomposeBatch(device, meshes, options);
    };
    const plan = planJobs(request);
    for (const fault of plan.faults) terminal.warn(fault);
    const pipeline = new Pipeline(request, plan, terminal);
    const isComplete = await pipeline.run(
      surroundings.decompose ?? decompose,
      surroundings.threads
    );
    return isComplete && plan.faults.length === 0 ? 0 : 1;
  } catch (error) {
    const isUsage = error instanceof UsageError;
    terminal.hideProgress();
    terminal.warn(`luma-convex: ${getCause(error)}${isUsage ? ' (see --help)' : ''}`);
    return isUsage ? 2 : 1;
  } finally {
    device?.destroy();
  }
}
