//go:build linux || darwin

#include "go_asm.h"
#include "textflag.h"

GLOBL ·replayLoop(SB), NOPTR|RODATA, $8
DATA ·replayLoop(SB)/8, $replay<>(SB)

// replay runs on the C stack under the System V convention, which numbers
// integer and float arguments apart, so every call can be given both.
TEXT replay<>(SB), NOSPLIT|NOFRAME, $0
	ADJSP $24              // with the return address, a multiple of 16
	MOVQ  BX, 0(SP)
	MOVQ  R12, 8(SP)
	MOVQ  DI, BX           // the next call
	MOVQ  SI, R12          // how many are left

next:
	MOVQ  call_self(BX), DI
	MOVQ  (DI), DI
	MOVQ  call_args+0(BX), SI
	MOVQ  call_args+8(BX), DX
	MOVQ  call_args+16(BX), CX
	MOVQ  call_args+24(BX), R8
	MOVQ  call_args+32(BX), R9
	MOVSS call_args+0(BX), X0
	MOVSS call_args+4(BX), X1
	MOVSS call_args+8(BX), X2
	MOVSS call_args+12(BX), X3
	MOVSS call_args+16(BX), X4
	MOVSS call_args+20(BX), X5
	MOVQ  call_fn(BX), AX
	CALL  AX
	MOVQ  call_result(BX), DI
	MOVQ  AX, (DI)
	ADDQ  $call__size, BX
	DECQ  R12
	JNZ   next

	MOVQ  0(SP), BX
	MOVQ  8(SP), R12
	ADJSP $-24
	RET
