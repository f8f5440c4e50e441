import type {BodyOptions, OneOrMany, WritableBody} from '../types.js';
import {getBodies, xml} from './bodies.js';
import {getQuaternion} from './frame.js';
import {getHullColor} from './objects.js';

/** Writes a MuJoCo model that needs no other file: a body per object, and a mesh per hull. */
export function writeMJCF(
  decompositions: OneOrMany<WritableBody>,
  options: BodyOptions = {}
): string {
  const assets: string[] = [];
  const bodies = getBodies(decompositions, options).flatMap(body => {
    const {name, frame, mass, centerOfMass, inertia} = body;
    const geoms = body.hulls.map(({positions, indices}, hull) => {
      const mesh = `${name}_hull_${hull}`;
      const color = getHullColor(assets.length);
      assets.push(xml`    <mesh name="${mesh}" vertex="${positions}" face="${indices}"/>`);
      return xml`      <geom name="${mesh}" type="mesh" mesh="${mesh}" rgba="${color} 1"/>`;
    });
    const [x, y, z, w] = getQuaternion(frame);
    return [
      xml`    <body name="${name}" pos="${frame.translation}" quat="${[w, x, y, z]}">`,
      xml`      <inertial pos="${centerOfMass}" mass="${mass}" fullinertia="${inertia}"/>`,
      ...geoms,
      '    </body>'
    ];
  });
  return [
    xml`<mujoco model="${options.name ?? 'object'}">`,
    ...['  <asset>', ...assets, '  </asset>'],
    ...['  <worldbody>', ...bodies, '  </worldbody>'],
    '</mujoco>\n'
  ].join('\n');
}
