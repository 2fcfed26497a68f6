@ Calls three deep with every flag set, in user mode and then in supervisor mode, and exits with 5.
        .global _start
        .type   _start, %function
_start: ldr     sp, =stack_top
        bl      outer
        swi     0x16                    @ OS_EnterOS
        bl      outer
        teqp    pc, #0
        mov     r2, #5
        ldr     r1, =0x58454241
        mov     r0, #0
        swi     0x11                    @ OS_Exit
        .size   _start, . - _start

        .type   outer, %function
outer:  stmfd   sp!, {r4, lr}
        cmp     r0, r0
        bl      middle
        ldmfd   sp!, {r4, pc}
        .size   outer, . - outer

        .type   middle, %function
middle: str     lr, [sp, #-4]!
        mov     r0, #19
        swi     0x06                    @ OS_Byte: interrupts come meanwhile
        cmn     r0, #-1
        bl      inner
        ldr     pc, [sp], #4
        .size   middle, . - middle

        .type   inner, %function
inner:  mov     r0, #9
        add     r0, r0, #1
        movs    pc, lr
        .size   inner, . - inner

        .ltorg
        .space  256
stack_top:
