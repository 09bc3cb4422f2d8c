import * as B from "@babylonjs/core";
import * as s from "./scene.js";

const shaderLanguage = B.ShaderLanguage.WGSL;

async function open() {
  const canvas = Object.assign(document.createElement("canvas"), { width: s.side, height: s.side });
  const engine = new B.WebGPUEngine(canvas, { antialias: false });
  B.Logger.LogLevels = B.Logger.ErrorLogLevel;
  await engine.initAsync();
  return engine;
}

const vertexSource = `
  #include<instancesDeclaration>
  attribute position: vec3f;
  uniform viewProjection: mat4x4f;
  @vertex fn main(input: VertexInputs) -> FragmentInputs {
    #ifdef INSTANCES
      let model = mat4x4f(vertexInputs.world0, vertexInputs.world1, vertexInputs.world2, vertexInputs.world3);
    #else
      let model = uniforms.world;
    #endif
    vertexOutputs.position = uniforms.viewProjection * model * vec4f(vertexInputs.position, 1);
  }`;
const fragment = color => `@fragment fn main(input: FragmentInputs) -> FragmentOutputs { fragmentOutputs.color = ${color}; }`;

// objects draws a scene that fill has filled with copies of meshes. That returns how to move its objects.
async function objects(fill) {
  const engine = await open(), scene = new B.Scene(engine), camera = new B.TargetCamera("", new B.Vector3(0, 0, -1), scene);
  const target = new B.RenderTargetTexture("", s.side, scene, { generateMipMaps: false });
  Object.assign(camera, { mode: B.Camera.ORTHOGRAPHIC_CAMERA, orthoLeft: 0, orthoRight: s.side, orthoBottom: 0, orthoTop: s.side, minZ: 0, maxZ: 2, outputRenderTarget: target });
  scene.clearColor = new B.Color4(0, 0, 0, 0);
  const materials = s.range(s.materials).map(m => {
    const sources = { vertexSource, fragmentSource: "uniform color: vec4f;\n" + fragment("uniforms.color") };
    const material = new B.ShaderMaterial("", scene, sources, { attributes: ["position"], uniforms: ["world", "viewProjection", "color"], shaderLanguage });
    material.backFaceCulling = false;
    return material.setColor4("color", new B.Color4(...s.colorOf(m), 1));
  });
  const newMesh = (i, geometry) => {
    const mesh = Object.assign(new B.Mesh("", scene), { material: materials[s.materialOf(i)] });
    geometry.applyToMesh(mesh);
    return mesh;
  };
  const newGeometry = mesh => new B.Geometry("", scene, Object.assign(new B.VertexData(), { positions: s.cornersOf(mesh), indices: s.indices }));
  const move = fill(engine, scene, newMesh, newGeometry);
  await scene.whenReadyAsync();
  return {
    render(frame) {
      engine.beginFrame();
      move(frame);
      scene.render();
      engine.endFrame();
    },
    pixels: () => target.readPixels(),
  };
}

export const meshEach = () => objects((engine, scene, newMesh, newGeometry) => {
  const geometries = s.range(s.meshes).map(newGeometry), all = s.range(s.count).map(i => newMesh(i, geometries[s.meshOf(i)]));
  return frame => all.forEach((mesh, i) => mesh.position.set(s.xOf(i, frame), s.yOf(i), 0));
});

export const thinInstances = () => objects((engine, scene, newMesh, newGeometry) => {
  const each = s.count / s.meshes / s.materials, matrices = new Float32Array(16 * s.count);
  const shared = new B.Buffer(engine, matrices, true, 16, false, true);
  s.range(s.count).forEach(i => B.Matrix.IdentityReadOnly.copyToArray(matrices, 16 * i));
  for (let i = 0; i < s.count; i += each) { // all take their matrices from one buffer, so a frame has one upload
    const mesh = newMesh(i, newGeometry(s.meshOf(i)));
    mesh.thinInstanceSetBuffer("matrix", matrices.subarray(16 * i, 16 * (i + each)));
    s.range(4).forEach(column => mesh.setVerticesBuffer(shared.createVertexBuffer("world" + column, 16 * i + 4 * column, 4)));
    mesh.alwaysSelectAsActiveMesh = true;
  }
  return frame => {
    if (frame === 2) { // once everything is ready
      engine.snapshotRenderingMode = B.Constants.SNAPSHOTRENDERING_FAST;
      engine.snapshotRendering = true;
    }
    for (let i = 0; i < s.count; i++) {
      matrices[16 * i + 12] = s.xOf(i, frame);
      matrices[16 * i + 13] = s.yOf(i);
    }
    shared.update(matrices);
  };
});

export async function effects() {
  const engine = await open(), renderer = new B.EffectRenderer(engine);
  const targets = s.range(2).map(() => engine.createRenderTargetTexture(s.side, { generateDepthBuffer: false }));
  const textures = targets.map(target => new B.ThinTexture(target.texture));
  const wrap = (declarations, color, samplerNames) => new B.EffectWrapper({
    engine, shaderLanguage, samplerNames, uniformNames: ["shift"], fragmentShader: `varying vUV: vec2f;\nuniform shift: vec4f;\n${declarations}\n${fragment(color)}`,
  });
  const start = wrap("", "uniforms.shift", []);
  const stir = wrap("var source: texture_2d<f32>;", "textureLoad(source, vec2u(fragmentInputs.position.xy), 0).gbra + uniforms.shift", ["source"]);
  await Promise.all([start, stir].map(wrapper => wrapper.effect.whenCompiledAsync()));
  let shift, source;
  start.onApplyObservable.add(() => start.effect.setFloat4("shift", ...shift));
  stir.onApplyObservable.add(() => stir.effect.setFloat4("shift", ...shift).setTexture("source", source));
  return {
    render(frame) {
      engine.beginFrame();
      shift = s.shiftOf(frame);
      for (let i = 0; i < s.passes; i++) {
        source = textures[1 - i % 2];
        renderer.render(i === 0 ? start : stir, targets[i % 2]);
      }
      engine.endFrame();
    },
    pixels: () => engine._readTexturePixels(targets[1].texture, s.side, s.side),
  };
}
