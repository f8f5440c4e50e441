import {type Remote, wrap} from 'comlink';
import type {FilesApi} from './files.worker.js';
import type {GPUApi} from './gpu.worker.js';
import type {PhysicsApi} from './physics.worker.js';

/** A worker that starts when it is first called, and again after it has stopped. */
export class Connection<Api> {
  #running?: {worker: Worker; remote: Remote<Api>; failure: Promise<never>};

  constructor(private readonly start: () => Worker) {}

  call<Result>(use: (remote: Remote<Api>) => Promise<Result>): Promise<Result> {
    if (!this.#running) {
      const worker = this.start();
      const failure = new Promise<never>((_, reject) => {
        worker.onerror = () => {
          this.stop();
          reject(new Error('A part of the page failed to load or stopped. Try again.'));
        };
      });
      this.#running = {worker, remote: wrap<Api>(worker), failure};
    }
    return Promise.race([use(this.#running.remote), this.#running.failure]);
  }

  get isRunning(): boolean {
    return Boolean(this.#running);
  }

  /** Calls in flight never settle. */
  stop(): void {
    this.#running?.worker.terminate();
    this.#running = undefined;
  }
}

// The bundler finds a worker only when it is written out like this.
export const connectFiles = () =>
  new Connection<FilesApi>(
    () => new Worker(new URL('./files.worker.ts', import.meta.url), {type: 'module'})
  );
export const connectGPU = () =>
  new Connection<GPUApi>(
    () => new Worker(new URL('./gpu.worker.ts', import.meta.url), {type: 'module'})
  );
export const connectPhysics = () =>
  new Connection<PhysicsApi>(
    () => new Worker(new URL('./physics.worker.ts', import.meta.url), {type: 'module'})
  );
