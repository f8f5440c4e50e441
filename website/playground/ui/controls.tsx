// The panels that choose the mesh, the settings and the look.
import type {VNode} from 'vue';
import {SAMPLES, type Sample} from '../samples.js';
import type {Session} from '../session.js';
import {EFFORTS, ENGINES, HULL_CAPS, THRESHOLDS, VERTEX_CAPS} from '../settings.js';
import type {LoadedMesh} from '../unit-space.js';
import type {Stage} from '../view/stage.js';
import {bind, checkbox, listChoices, select, slider} from './fields.js';
import {count} from './words.js';

const SHARES = Array.from({length: 51}, (_, step) => step / 50);
const MOST_NAMES = 6;

const showShare = (share: number): string => `${Math.round(100 * share)}%`;

function describeMesh({fileName, indices, objects}: LoadedMesh): VNode {
  const names = [...new Set(objects.map(({name}) => name).filter(Boolean))];
  const rest = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : '';
  const shown = names.slice(0, MOST_NAMES).map(name => name.slice(0, 80));
  return (
    <p class="note mesh-name">
      <bdi>{fileName}</bdi>, {count(indices.length / 3, 'triangle')}
      {names.length > 0 && `: ${shown.join(', ')}${rest}`}
    </p>
  );
}

export function meshPanel(session: Session): VNode {
  const {mesh, sample} = session.state;
  function openChosen(event: Event): void {
    const input = event.target as HTMLInputElement;
    if (input.files?.length) session.open([...input.files]);
    // So that the same file can be chosen again after an edit.
    input.value = '';
  }
  return (
    <section aria-label="Mesh">
      <h2>Mesh</h2>
      <div class="row samples">
        {(Object.keys(SAMPLES) as Sample[]).map(name => (
          <button
            type="button"
            aria-pressed={sample?.name === name}
            onClick={() => session.open(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <label class="open">
        <input type="file" multiple onChange={openChosen} />
        <strong>Open or drop your own</strong>
        <span class="note">OBJ, OFF, STL, PLY, GLB, or glTF with its .bin</span>
        <span class="note">The file never leaves this browser</span>
      </label>
      {mesh && describeMesh(mesh)}
    </section>
  );
}

export function settingsPanel({settings}: Session): VNode {
  const showCap = (cap?: number): string => String(cap ?? 'none');
  return (
    <section aria-label="Settings">
      <h2>Settings</h2>
      {slider(bind('Threshold', settings, 'threshold'), THRESHOLDS, String)}
      {slider(bind('Hull cap', settings, 'maxHulls'), HULL_CAPS, showCap)}
      {slider(bind('Vertex cap', settings, 'maxVertices'), VERTEX_CAPS, cap =>
        !cap && settings.engine ? 'preset' : showCap(cap)
      )}
      <div class="row">
        {select(bind('Effort', settings, 'effort'), listChoices(EFFORTS))}
        {select(bind('Engine', settings, 'engine'), [[undefined, 'None'], ...listChoices(ENGINES)])}
      </div>
    </section>
  );
}

export function viewPanel({look}: Stage): VNode {
  return (
    <section aria-label="View">
      <h2>View</h2>
      {slider(bind('Explode', look, 'explode'), SHARES, showShare)}
      {slider(bind('Section', look, 'section'), SHARES, share =>
        share ? showShare(share) : 'off'
      )}
      {slider(bind('Hull opacity', look, 'opacity'), SHARES, showShare)}
      <div class="row">
        {select(bind('Cut along', look, 'sectionAxis'), [...['x', 'y', 'z'].entries()])}
        {select(bind('Up', look, 'isZUp'), [
          [false, 'y'],
          [true, 'z']
        ])}
      </div>
      <div class="row">
        {checkbox(bind('Mesh', look, 'showsMesh'))}
        {checkbox(bind('Worst error', look, 'showsWorst'))}
      </div>
    </section>
  );
}

export function dropPanel(stage: Stage, session: Session): VNode {
  return (
    <section aria-label="Drop test">
      <div class="row">
        <div>
          <h2>Drop test</h2>
          <p class="note">The hulls as Rapier colliders</p>
        </div>
        <button
          type="button"
          class="primary end"
          disabled={!session.state.outcome}
          onClick={() => stage.dropBalls()}
        >
          Drop balls
        </button>
      </div>
    </section>
  );
}
