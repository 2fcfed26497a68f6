; Calls the entry that a test puts in `call`, with the eight arguments that follow it.

        GET     ../client/client.s

        Enter   cases
        Do      fopen, 'Work, 'w+
        Keep    first
        Do      fputs, "'12 some text\n", *first
        Do      rewind, *first
        Do      malloc, 100
        Keep    second
ready   ADR     r9, call
        LDMIA   r9, {r0-r8}
        STMFD   $sp!, {r1-r8}
        MOV     r9, r0
        LDMFD   $sp!, {r0-r3}
        MOV     lr, pc
        MOV     pc, r9
        Leave   0
call    %       36
        Finish
