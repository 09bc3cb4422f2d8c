@group(0) @binding(0) var<storage, read_write> bytes: buffer<64>;
var<private> misplaced: buffer<4>; // ERROR buffers belong in
alias Odd = buffer<6>; // ERROR a multiple of 4
fn smaller(p: ptr<storage, buffer<32>, read_write>) -> u32 { return bufferLength(p); }
fn larger(p: ptr<storage, buffer<128>, read_write>) {}

fn f() {
  _ = smaller(&bytes);
  larger(&bytes); // ERROR but the parameter is
  *bufferView<vec4f>(&bytes, 48) = vec4f();
  _ = arrayLength(bufferArrayView<array<u32>>(&bytes, 0, 64));
  _ = bufferView<vec4f>(&bytes, 4); // ERROR a multiple of 16
  _ = bufferView<vec4f>(&bytes, 64); // ERROR past the end
  _ = bufferView<u32>(&bytes, -4); // ERROR cannot be negative
  _ = bufferView<atomic<u32>>(&bytes, 0); // ERROR hold no atomic
  _ = bufferArrayView<u32>(&bytes, 0, 4); // ERROR needs a runtime-sized type
  _ = bufferArrayView<array<vec2f>>(&bytes, 0, 12); // ERROR plus a multiple of 8
}
