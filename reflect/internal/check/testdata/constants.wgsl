enable f16;

const_assert 1 + 2 * 3 == 7 && -7 / 2 == -3 && -7 % 2 == -1 && 7.5 % 2 == 1.5;
const_assert 2147483647i + 1 == -2147483648 && 0u - 1 == 4294967295 && ~0u == 4294967295;
const_assert 1 << 62 == 4611686018427387904 && -8 >> 100 == -1 && (6 & 3) == 2 && (6 | 3) == 7 && (6 ^ 3) == 5;
const_assert 16777216f + 1 == 16777216 && 16777216.0 + 1 == 16777217 && 2048h + 1 == 2048;
const_assert i32(-3.9) == -3 && u32(-1f) == 0 && u32(1e20f) == 4294967040 && i32(1e20f) == 2147483520 && u32(-1i) == 4294967295;
const_assert bool(2) && !bool(-0.0) && f32(true) == 1;
const_assert bitcast<u32>(1f) == 0x3f800000 && bitcast<f32>(0x40000000) == 2 && bitcast<u32>(vec2h(1, -2)) == 0xc0003c00;
const_assert all(vec4(vec2(1, 2), 3, 4).wzyx == vec4(4, 3, 2, 1)) && all(vec3(2) * 1.5 == vec3(3.0));
const_assert array<vec2f, 3>()[2].y == 0 && array(vec2(1, 2), vec2(3, 4.5))[1][1] == 4.5;

const m = mat2x3(1, 2, 3, 4, 5, 6);
const_assert all(m * vec2(1, 10) == vec3(41, 52, 63)) && all(vec3(1, 10, 100) * m == vec2(321, 654));
const_assert all((transpose(m) * m)[1] == vec2(32, 77)) && (m + m * 2)[1].z == 18;
const_assert determinant(mat3x3(2, 0, 1, 1, 3, 2, 1, 1, 4)) == 18;
const_assert dot(vec2(1, 2), vec2(3, 4)) == 11 && length(vec2(3, 4)) == 5 && distance(1, -2) == 3;
const_assert all(cross(vec3(1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1)) && normalize(vec2(0, 5)).y == 1;
const_assert all(reflect(vec2(1, -1), vec2(0, 1)) == vec2(1, 1)) && faceForward(vec2(1), vec2(1), vec2(1)).x == -1;
const_assert all(refract(vec2(0, -1), vec2(0, 1), 0.5) == vec2(0, -1)) && all(refract(vec2(1, 0), vec2(0, 1), 2) == vec2(0));
const_assert round(2.5) == 2 && round(3.5) == 4 && fract(-0.25) == 0.75 && sign(-3) == -1 && abs(-2i) == 2;
const_assert mix(2, 4, 0.25) == 2.5 && smoothstep(0, 2, 1) == 0.5 && step(1, 1) == 1 && clamp(5, 1, 3) == 3 && fma(2, 3, 4) == 10;
const_assert frexp(12.0).fract == 0.75 && frexp(12.0).exp == 4 && modf(-1.5).whole == -1 && ldexp(0.75, 4) == 12;
const_assert all(select(vec2(1, 2), vec2(3, 4), vec2(true, false)) == vec2(3, 2)) && any(vec2(false, true));
const_assert countLeadingZeros(1) == 31 && firstLeadingBit(-1) == -1 && firstLeadingBit(-3) == 1 && firstTrailingBit(0u) == 4294967295;
const_assert extractBits(0xf0i, 4, 4) == -1 && extractBits(0xf0u, 4, 4) == 15 && insertBits(0xffu, 0, 2, 4) == 0xc3 && reverseBits(1u) == 0x80000000;
const_assert pack4x8unorm(vec4(0, 1, 0.5, 2)) == 0xff80ff00 && unpack4x8snorm(0x80).x == -1 && unpack4xI8(0xff00).y == -1;
const_assert dot4I8Packed(0xff02, 0x0304) == 5 && unpack2x16float(pack2x16float(vec2(1.5, -2))).y == -2;

// The right side is not evaluated, but for its types.
const_assert !(false && 1 / 0 == 0) && (true || array(1)[5] == 0);
const lazy = false && array<i32, 1 / 0>()[0] == 0; // ERROR division by zero

const_assert 1 > 2; // ERROR assertion is false
const a = 9223372036854775807 + 1; // ERROR cannot be represented as abstract-int
const b = 4611686018427387904 * -3; // ERROR cannot be represented
const c: u32 = -1; // ERROR -1 cannot be represented as u32
const d = 3e38f * 2; // ERROR cannot be represented as f32
const e = f16(65505); // ERROR cannot be represented as f16
const f = i32(-2147483648) / -1; // ERROR cannot be represented
const g = 1i << 31; // ERROR cannot be represented
const h = sqrt(-1); // ERROR not defined for -1
const i = log(0); // ERROR cannot be represented
const j = normalize(vec2(0)); // ERROR length 0
const k = length(vec2(3e38f)); // ERROR cannot be represented
const l = bitcast<f32>(0x7f800000); // ERROR an infinity or a NaN

// The side that is not evaluated leaves nothing in the result.
const left_over = -5i;
const_assert i32(true || bool(left_over)) == 1;
const_assert (true || bool(left_over)) == true;
