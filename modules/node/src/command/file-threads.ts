import {availableParallelism} from 'node:os';
import workerpool from 'workerpool';
import {getWorkerScript} from '../worker-script.js';
import {FILE_TASKS} from './file-tasks.js';

/** Enough to outrun a GPU in the slowest formats. Each has a heap of its own. */
const MOST_THREADS = 4;
/** Fewer files than this are done sooner than a thread starts. */
const LEAST_FILES = 32;

/** `FILE_TASKS`, and how many of them can run at once. */
export type FileThreads = typeof FILE_TASKS & {width: number; close(): Promise<void>};

/** One core is left for the thread that feeds the GPU. */
export function chooseThreadCount(files: number): number {
  return files < LEAST_FILES ? 0 : Math.min(MOST_THREADS, availableParallelism() - 1);
}

/** With a count of 0, the tasks run on the calling thread. */
export function startFileThreads(count: number): FileThreads {
  if (count === 0) return {...FILE_TASKS, width: 1, close: async () => {}};
  const {script, isCode} = getWorkerScript(import.meta.url, 'file-worker');
  const pool = workerpool.pool(script, {
    workerType: 'thread',
    maxWorkers: count,
    workerThreadOpts: {eval: isCode}
  });
  return {
    load: async (...args) => pool.exec('load', args),
    render: async (...args) => pool.exec('render', args),
    width: count,
    close: async () => void (await pool.terminate(true))
  };
}
