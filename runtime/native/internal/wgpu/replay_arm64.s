//go:build linux || darwin

#include "go_asm.h"
#include "textflag.h"

GLOBL ·replayLoop(SB), NOPTR|RODATA, $8
DATA ·replayLoop(SB)/8, $replay<>(SB)

// replay runs on the C stack under the Arm convention, which numbers integer
// and float arguments apart, so every call can be given both. No argument goes
// on the stack, which is where Apple's convention differs.
TEXT replay<>(SB), NOSPLIT|NOFRAME, $0
	SUB  $32, RSP
	STP  (R29, R30), 0(RSP)
	STP  (R19, R20), 16(RSP)
	MOVD RSP, R29
	MOVD R0, R19             // the next call
	MOVD R1, R20             // how many are left

next:
	MOVD  call_self(R19), R0
	MOVD  (R0), R0
	LDP   call_args+0(R19), (R1, R2)
	LDP   call_args+16(R19), (R3, R4)
	MOVD  call_args+32(R19), R5
	FLDPS call_args+0(R19), (F0, F1)
	FLDPS call_args+8(R19), (F2, F3)
	FLDPS call_args+16(R19), (F4, F5)
	MOVD  call_fn(R19), R9
	CALL  (R9)
	MOVD  call_result(R19), R9
	MOVD  R0, (R9)
	ADD   $call__size, R19
	SUB   $1, R20
	CBNZ  R20, next

	LDP 0(RSP), (R29, R30)
	LDP 16(RSP), (R19, R20)
	ADD $32, RSP
	RET
