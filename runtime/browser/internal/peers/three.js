import * as THREE from "three/webgpu";
import { screenCoordinate, textureLoad, uniform, ivec2 } from "three/tsl";
import * as s from "./scene.js";

async function open() {
  const renderer = new THREE.WebGPURenderer();
  await renderer.init();
  if (!renderer.backend.isWebGPUBackend) throw new Error("three.js has fallen back to WebGL");
  renderer.setAnimationLoop(null);
  renderer._animation.stop(); // so that it does nothing while another way is timed
  renderer.setClearColor(0, 0);
  return renderer;
}

const newTarget = depthBuffer => new THREE.RenderTarget(s.side, s.side, { depthBuffer });
const reader = (renderer, target) => () => renderer.readRenderTargetPixelsAsync(target, 0, 0, s.side, s.side);

// beginFrame does what its animation loop would.
function beginFrame(renderer) {
  renderer.info.reset();
  renderer._nodes.nodeFrame.update();
  renderer.info.frame = renderer._nodes.nodeFrame.frameId;
}

// objects draws a scene that fill has filled. That returns how to move its objects.
async function objects(fill) {
  const renderer = await open(), target = newTarget(true), scene = new THREE.Scene();
  const camera = new THREE.OrthographicCamera(0, s.side, s.side, 0, -1, 1);
  const geometries = s.range(s.meshes).map(mesh =>
    new THREE.BufferGeometry().setIndex(s.indices).setAttribute("position", new THREE.Float32BufferAttribute(s.cornersOf(mesh), 3)));
  const materials = s.range(s.materials).map(m => new THREE.MeshBasicNodeMaterial({ color: new THREE.Color(...s.colorOf(m)) }));
  const move = fill(scene, geometries, materials);
  renderer.setRenderTarget(target);
  return {
    render(frame) {
      beginFrame(renderer);
      move(frame);
      renderer.render(scene, camera);
    },
    pixels: reader(renderer, target),
  };
}

export const meshEach = () => objects((scene, geometries, materials) => {
  const all = s.range(s.count).map(i => new THREE.Mesh(geometries[s.meshOf(i)], materials[s.materialOf(i)]));
  scene.add(...all);
  return frame => all.forEach((mesh, i) => mesh.position.set(s.xOf(i, frame), s.yOf(i), 0));
});

export const batched = () => objects((scene, geometries, materials) => {
  const group = new THREE.BundleGroup(), each = s.count / s.materials, matrix = new THREE.Matrix4();
  const batches = materials.map((material, m) => {
    const batch = new THREE.BatchedMesh(each, 4 * s.meshes, 6 * s.meshes, material);
    const ids = geometries.map(geometry => batch.addGeometry(geometry));
    s.range(each).forEach(i => batch.addInstance(ids[s.meshOf(m * each + i)]));
    batch.frustumCulled = batch.perObjectFrustumCulled = batch.sortObjects = false;
    return batch;
  });
  group.static = false; // or it would not upload the matrices again
  scene.add(group.add(...batches));
  return frame => {
    for (let i = 0; i < s.count; i++) batches[s.materialOf(i)].setMatrixAt(i % each, matrix.makeTranslation(s.xOf(i, frame), s.yOf(i), 0));
  };
});

export async function quads() {
  const renderer = await open(), targets = [newTarget(false), newTarget(false)], shift = uniform(new THREE.Vector4());
  const quad = fragmentNode => new THREE.QuadMesh(Object.assign(new THREE.NodeMaterial(), { fragmentNode }));
  const start = quad(shift), stirs = targets.map(from => quad(textureLoad(from.texture, ivec2(screenCoordinate)).gbra.add(shift)));
  return {
    render(frame) {
      beginFrame(renderer);
      shift.value.fromArray(s.shiftOf(frame));
      for (let i = 0; i < s.passes; i++) {
        renderer.setRenderTarget(targets[i % 2]);
        (i === 0 ? start : stirs[1 - i % 2]).render(renderer);
      }
    },
    pixels: reader(renderer, targets[1]),
  };
}
