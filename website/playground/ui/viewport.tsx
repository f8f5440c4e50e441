// The canvas, and what is laid over it: progress, problems and the worst error's marker.
import {onMounted, shallowRef, type VNode} from 'vue';
import type {Session} from '../session.js';
import {createOrbit} from '../view/orbit.js';
import type {Stage} from '../view/stage.js';
import type {Marker} from '../view/viewer.js';

function drawMarker({point, nearest}: Marker): VNode {
  const [x, y, nearX, nearY] = [...point, ...nearest].map(share => `${share}%`);
  return (
    <svg class="marker" role="img" aria-label="Where the worst error lies">
      <line x1={x} y1={y} x2={nearX} y2={nearY} />
      <circle class="halo" cx={x} cy={y} r="9" />
      <circle cx={x} cy={y} r="9" />
      <text x={x} y={y} dy="-17">
        worst error
      </text>
    </svg>
  );
}

export function createViewport(session: Session, stage: Stage): () => VNode {
  const canvas = shallowRef<HTMLCanvasElement>();
  const orbit = createOrbit(stage.camera);
  onMounted(() => stage.start(canvas.value));

  return () => {
    const {isReading, fileProblem} = session.state;
    const {marker, dropStatus} = stage.state;
    const work = isReading ? {label: 'Reading the mesh', progress: undefined} : session.state.work;
    const problem = stage.state.problem ?? session.state.problem;
    return (
      <div class="viewport">
        <canvas
          ref={canvas}
          tabindex="0"
          aria-label="The mesh and its hulls. Arrow keys orbit, plus and minus zoom, and Home resets."
          {...orbit}
        />
        {marker && drawMarker(marker)}
        <div class="messages">
          <div class={['activity', {idle: !work && !dropStatus}]}>
            <span role="status">{work?.label ?? dropStatus}</span>
            {work && (
              <progress
                key={String(work.progress === undefined)}
                aria-label="Progress"
                {...(work.progress !== undefined && {value: work.progress})}
              />
            )}
          </div>
          {fileProblem && (
            <div class="problem" role="alert">
              <span>{fileProblem}</span>
              <button
                type="button"
                onClick={() => Object.assign(session.state, {fileProblem: undefined})}
              >
                Dismiss
              </button>
            </div>
          )}
          {problem && (
            <div class="problem" role="alert">
              <span>{problem}</span>
              <button type="button" onClick={() => stage.start()}>
                Try again
              </button>
            </div>
          )}
        </div>
        <p class="hint note">
          Drag or use the arrow keys to orbit. Pinch, or click and scroll, to zoom.
        </p>
      </div>
    );
  };
}
