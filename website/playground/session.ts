// The playground's state: the mesh, the settings, and the newest request's result.
import {proxy} from 'comlink';
import {reactive, shallowReactive, watch} from 'vue';
import type {Format} from './formats.js';
import type {Sample} from './samples.js';
import {DEFAULT_SETTINGS, type Settings} from './settings.js';
import type {LoadedMesh} from './unit-space.js';
import {connectFiles, connectGPU} from './workers/connect.js';
import type {Outcome, Report} from './workers/gpu.worker.js';
import type {WorstError} from './workers/worst-error.js';

type State = {
  mesh?: LoadedMesh;
  /** Where the mesh came from, if it is a sample. */
  sample?: {name: Sample; file: File};
  /** Always of `mesh`, though of earlier settings while there is work. */
  outcome?: Outcome;
  worst?: WorstError | 'none' | 'unknown';
  isReading?: boolean;
  /** With no `progress`, its length is unknown. */
  work?: {label: string; progress?: number};
  /** Of a file that was read or written. The mesh from before it stays. */
  fileProblem?: string;
  /** Of the decomposition. */
  problem?: string;
};

const COMPILING =
  'Compiling shaders, which are then kept: seconds on a GPU, half a minute on a software driver';
/** A slider that is being dragged asks for nothing until it has rested this long. */
const REST_MILLISECONDS = 120;

export class Session {
  readonly settings = reactive<Settings>({...DEFAULT_SETTINGS});
  readonly state = shallowReactive<State>({});
  readonly #reader = connectFiles();
  readonly #writer = connectFiles();
  readonly #gpu = connectGPU();
  #meshInWorker?: LoadedMesh;
  #hasGPU = false;
  #request = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor() {
    watch(this.settings, () => this.update());
  }

  /** Until this is called, meshes are only read. */
  enableGPU(): void {
    this.#hasGPU = true;
    if (!this.state.outcome || this.state.problem) this.update();
  }

  async open(source: Sample | File[]): Promise<void> {
    const {state} = this;
    // Parsing cannot be interrupted, so the worker that is busy with an older file goes.
    if (state.isReading) this.#reader.stop();
    Object.assign(state, {isReading: true, fileProblem: undefined});
    try {
      const loaded = await this.#reader.call(async files => {
        if (Array.isArray(source)) return {mesh: await files.read(source), sample: undefined};
        const file = await files.createSample(source);
        return {mesh: await files.read([file]), sample: {name: source, file}};
      });
      Object.assign(state, loaded, {outcome: undefined, worst: undefined});
      this.update();
    } catch (error) {
      state.fileProblem = (error as Error).message;
    }
    state.isReading = false;
  }

  /** Cancels the request in flight, and makes one for the present mesh and settings. */
  update(): void {
    const {mesh} = this.state;
    if (!mesh || !this.#hasGPU) return;
    const request = ++this.#request;
    this.state.problem = undefined;
    if (this.state.work?.label !== COMPILING) this.state.work = {label: 'Decomposing'};
    if (this.#gpu.isRunning) this.#gpu.call(gpu => gpu.cancel()).catch(() => {});
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#decompose(mesh, request), REST_MILLISECONDS);
  }

  async #decompose(mesh: LoadedMesh, request: number): Promise<void> {
    const set = (changes: State): void => {
      if (request === this.#request) Object.assign(this.state, changes);
    };
    let outcome: Outcome | undefined;
    const onReport = (report: Report): void => {
      if (report.kind === 'hulls') {
        outcome = report.outcome;
        set({outcome, worst: undefined, work: {label: 'Finding the worst error'}});
      } else if (report.kind === 'decomposing') {
        set({work: {label: 'Decomposing', progress: report.progress}});
      } else if (this.state.work) {
        // Even for a cancelled request: the newer one waits for the same shaders.
        this.state.work = {label: COMPILING};
      }
    };
    try {
      const needsMesh = !this.#gpu.isRunning || this.#meshInWorker !== mesh;
      this.#meshInWorker = mesh;
      const worst = await this.#gpu.call(gpu => {
        if (needsMesh) gpu.setMesh(mesh);
        return gpu.decompose({...this.settings}, proxy(onReport));
      });
      set({worst: worst ?? 'none', work: undefined});
    } catch (error) {
      const step = outcome ? 'The worst error was not found. ' : '';
      set({outcome, worst: 'unknown', work: undefined, problem: step + (error as Error).message});
    }
  }

  async write(format: Format): Promise<File | undefined> {
    const {mesh, outcome} = this.state;
    if (!mesh || !outcome) return;
    try {
      return await this.#writer.call(files => files.write(outcome.result, mesh.fileName, format));
    } catch (error) {
      this.state.fileProblem = (error as Error).message;
    }
  }

  destroy(): void {
    this.#hasGPU = false;
    clearTimeout(this.#timer);
    for (const connection of [this.#reader, this.#writer, this.#gpu]) connection.stop();
  }
}
