// The scenes of peers_js_test.go, which has the same numbers.
export const side = 256, count = 10000, meshes = 100, materials = 20, passes = 12;

export const range = n => [...Array(n).keys()];
export const meshOf = i => Math.floor(i * meshes * materials / count) % meshes;
export const materialOf = i => Math.floor(i * materials / count);
export const colorOf = material => [(12 * material + 12) / 255, (255 - 9 * material) / 255, 0.2];
export const xOf = (i, frame) => 2 * (i % 100) + frame % 7;
export const yOf = i => 2 * Math.floor(i / 100);
export const shiftOf = frame => [1 + frame % 5, 2, 3, 0].map(n => n / 255);

export const indices = [0, 1, 2, 0, 2, 3];
export function cornersOf(mesh) {
  const w = 1 + mesh % 2, h = 1 + Math.floor(mesh / 2) % 2;
  return [0, 0, 0, w, 0, 0, w, h, 0, 0, h, 0];
}
