// Drops balls on the hulls with Rapier, in unit space, and records them for the page to play.
import RAPIER from '@dimforge/rapier3d-compat';
import {expose} from 'comlink';
import type {Hull, Mass} from 'luma-convex';
import {toRapierColliders} from 'luma-convex/io';
import {fromUpright} from '../unit-space.js';

export type Drop = {
  /** Each holds the centre and radius of every ball. */
  frames: Float32Array[];
  frameRate: number;
  summary: string;
};

const [BALLS, RADIUS, FRAME_RATE, SECONDS] = [8, 0.13, 120, 6];

const toVector = ([x, y, z]: number[]): RAPIER.Vector => ({x, y, z});

const api = {
  async drop(hulls: Hull[], solid: Mass, halfSides: number[], isZUp: boolean): Promise<Drop> {
    await RAPIER.init();
    const turn = (...point: number[]) => fromUpright(point, isZUp) as [number, number, number];
    const up = isZUp ? 2 : 1;
    const top = halfSides[up];
    const world = new RAPIER.World(toVector(turn(0, -9.81, 0)));
    try {
      world.timestep = 1 / FRAME_RATE;
      for (const collider of toRapierColliders(RAPIER, {hulls, solid, origin: [0, 0, 0]})) {
        world.createCollider(collider);
      }
      const floor = RAPIER.ColliderDesc.cuboid(...turn(50, 1, 50));
      world.createCollider(floor.setTranslation(...turn(0, -top - 1, 0)));
      const balls = Array.from({length: BALLS}, (_, index) => {
        // A slight spiral, so that they do not stack.
        const [x, z] = [Math.cos, Math.sin].map(wave => 0.02 * index * wave(2.4 * index));
        const body = RAPIER.RigidBodyDesc.dynamic()
          .setTranslation(...turn(x, top + 0.5 + 0.6 * index, z))
          .setLinearDamping(0.5)
          .setAngularDamping(3)
          .setCcdEnabled(true);
        const ball = world.createRigidBody(body);
        world.createCollider(RAPIER.ColliderDesc.ball(RADIUS).setRestitution(0.4), ball);
        return ball;
      });
      const frames: Float32Array[] = [];
      while (frames.length < SECONDS * FRAME_RATE && !balls.every(ball => ball.isSleeping())) {
        world.step();
        const centers = balls.map(ball => ball.translation());
        frames.push(Float32Array.from(centers.flatMap(({x, y, z}) => [x, y, z, RADIUS])));
      }
      const heights = balls
        .map((_, ball) => (frames[frames.length - 1][4 * ball + up] - RADIUS + top) / (2 * top))
        .filter(height => height * 2 * top > 0.01);
      const lowest = `, the lowest at ${Math.round(100 * Math.min(...heights))}% of the mesh's height`;
      const summary = `${heights.length} of ${BALLS} balls stayed on the hulls${heights.length && top > 0.01 ? lowest : ''}.`;
      return {frames, frameRate: FRAME_RATE, summary};
    } finally {
      world.free();
    }
  }
};

export type PhysicsApi = typeof api;
expose(api);
