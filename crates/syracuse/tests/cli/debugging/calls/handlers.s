; Has the system call it in every way that there is, while it waits for each frame three calls deep.
Start   ADRL    sp, StackTop
        MOV     r0, #6
        ADRL    r1, OnError
        MOV     r2, #0
        ADRL    r3, ErrorBuffer
        SWI     OS_ChangeEnvironment
        MOV     r0, #10
        ADRL    r1, Module
        SWI     OS_Module
        MOV     r0, #&10
        ADRL    r1, OnEvent
        SWI     OS_Claim
        MOV     r0, #3
        ADRL    r1, OnWrite
        SWI     OS_Claim
        MOV     r0, #14
        MOV     r1, #4
        SWI     OS_Byte
        BL      StartTimer
        BL      StartVoice
        BL      TakeIrqVector
Loop    BL      Frame
Looped  B       Loop

Frame   STMFD   sp!, {r4, lr}
        SUB     sp, sp, #600
CallWait BL     Wait
Waited  ADD     sp, sp, #600
Writes  SWI     OS_WriteI + "x"
Written SWI     OS_WriteS
        DCB     "text", 13, 0
        ALIGN
CallModule SWI  &C0000
ModuleDone ADRL r0, OnCallback
Adds    SWI     OS_AddCallBack
Added   ADRL    r0, Mistake
Refused SWI     XOS_GenerateError
Survived LDR    r0, IsFatal
        TEQ     r0, #0
Fails   BLNE    Fail
        LDMFD   sp!, {r4, pc}

Wait    STR     lr, Link
        MOV     r0, #19
Waits   SWI     OS_Byte
Back    LDR     pc, Link

Fail    STMFD   sp!, {lr}
        ADRL    r0, Mistake
        SWI     OS_GenerateError
        LDMFD   sp!, {pc}

OnError ADRL    sp, StackTop
        B       Loop

; Every handler calls this, so that only the stack tells them apart.
Work    MOV     r12, #20
Working SUBS    r12, r12, #1
        BNE     Working
        MOV     pc, lr

OnEvent TEQ     r0, #4
        MOVNES  pc, lr
        STMFD   sp!, {lr}
EventWorks BL   Work
        LDMFD   sp!, {pc}^

OnWrite STMFD   sp!, {lr}
WriteWorks BL   Work
        LDMFD   sp!, {pc}^

OnCallback STMFD sp!, {lr}
CallbackWorks BL Work
        LDMFD   sp!, {pc}^

OnTimer STMFD   sp!, {lr}
        MOV     r0, #&40
        STRB    r0, [r3, #&14]
TimerWorks BL   Work
        LDMFD   sp!, {pc}

OnIrq   STMFD   sp!, {r12, lr}
IrqWorks BL     Work
        LDMFD   sp!, {r12, lr}
        LDR     pc, OldIrq

StartTimer
        MOV     r0, #6
        ADR     r1, OnTimer
        MOV     r2, #0
        SWI     OS_ClaimDeviceVector
        SWI     OS_EnterOS
        MOV     r0, #&3200000
        MOV     r1, #&30
        STRB    r1, [r0, #&50]
        STRB    r1, [r0, #&54]
        STRB    r1, [r0, #&58]
        LDRB    r1, [r0, #&18]
        ORR     r1, r1, #&40
        STRB    r1, [r0, #&18]
        TEQP    pc, #0
        NOP
        MOV     pc, lr

; The vector holds a branch.
TakeIrqVector
        SWI     OS_EnterOS
        MOV     r0, #&18
        LDR     r1, [r0]
        MOV     r1, r1, LSL #8
        MOV     r1, r1, LSR #6
        ADD     r1, r1, #&20
        STR     r1, OldIrq
        ADR     r1, OnIrq
        SUB     r1, r1, #&20
        MOV     r1, r1, LSR #2
        ORR     r1, r1, #&EA000000
        STR     r1, [r0]
        TEQP    pc, #0
        NOP
        MOV     pc, lr

StartVoice
        ADR     r0, Voice
        MOV     r1, #0
        SWI     Sound_InstallVoice
        MOV     r0, #1
        SWI     Sound_AttachVoice
        MOV     r0, #1
        MOV     r1, #&170
        MOV     r2, #100
        MOV     r3, #255
        SWI     Sound_Control
        MOV     pc, lr

Voice   B       OnFill
        B       OnFill
        B       OnFill
        B       OnFill
        LDMFD   sp!, {pc}
        LDMFD   sp!, {pc}
        LDMFD   sp!, {pc}
        DCD     32
        DCB     "Quiet", 0
        ALIGN
OnFill  TEQP    pc, #&08000002         ; another interrupt would overwrite R14
        MOV     r0, #8
FillWorks BL    Work
        LDMFD   sp!, {pc}

Module  DCD     0, 0, 0, 0, Title - Module, Title - Module, 0, &C0000, OnSwi - Module, 0, 0
Title   DCB     "Worker", 0
        ALIGN
OnSwi   STMFD   sp!, {lr}
SwiWorks BL     Work
        LDMFD   sp!, {pc}^

Mistake DCD     1
        DCB     "Mistake", 0
        ALIGN
IsFatal DCD     0
Link    DCD     0
OldIrq  DCD     0
ErrorBuffer %   256
        %       1024
StackTop
