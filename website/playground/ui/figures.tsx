// What the result is, in numbers.
import type {VNode} from 'vue';
import type {Session} from '../session.js';
import {count, describeRepairs, showNumber, showTime} from './words.js';

const MOST_WARNINGS = 3;

function figure(name: string, value: string | undefined, note?: string): VNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd class="big">{value ?? '–'}</dd>
      <dd class="note">{note}</dd>
    </div>
  );
}

export function figures({state: {outcome, worst, work, mesh}}: Session): VNode {
  const result = outcome?.result;
  const most = result?.hulls.reduce((most, hull) => Math.max(most, hull.positions.length / 3), 0);
  const found = typeof worst === 'object' ? worst.distance : undefined;
  const inUnits = (distance = 0): string => `${showNumber(distance)} in the mesh's units`;
  const warnings = result?.warnings ?? [];
  return (
    <section class="figures" aria-label="Result" aria-busy={Boolean(work)}>
      <dl class="numbers">
        {figure(
          'Hulls',
          result?.hulls.length.toString(),
          most ? `up to ${most} vertices each` : ''
        )}
        {figure(
          'Concavity',
          result && showNumber(result.concavity),
          result && 'a bound; the longest side is 2'
        )}
        {found && mesh
          ? figure('Worst error', showNumber(found), inUnits(found / mesh.scale))
          : figure(
              'Worst error',
              worst === 'none' ? 'none' : undefined,
              worst === 'none' ? 'large enough to mark' : ''
            )}
        {figure(
          'Time',
          outcome && showTime(outcome.milliseconds),
          outcome &&
            (outcome.compileMilliseconds
              ? `after ${showTime(outcome.compileMilliseconds)} compiling shaders`
              : 'with building the graph')
        )}
      </dl>
      <dl class="facts note">
        <dt>Repairs</dt>
        <dd>{result ? describeRepairs(result.repairs) : '–'}</dd>
        <dt>Adapter</dt>
        <dd>{outcome?.adapter ?? '–'}</dd>
      </dl>
      {warnings.slice(0, MOST_WARNINGS).map(warning => (
        <p class="note warning">{warning}</p>
      ))}
      {warnings.length > MOST_WARNINGS && (
        <p class="note warning">The JSON download has all {count(warnings.length, 'warning')}.</p>
      )}
    </section>
  );
}
