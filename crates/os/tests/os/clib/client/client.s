; A client of the library, less its `cases`, which is called as `main` would be.
;
; Kind 0 is an application that uses APCS-R, and kind 1 one that uses APCS-A. Kind 2 is a module: *RMRun enters it in
; user mode, and its command *Cases calls `cases` in supervisor mode.

apcs_a          EQU     Kind = 1
is_module       EQU     Kind = 2
link_base       EQU     &8000

        GBLS    sl
        GBLS    fp
        GBLS    ip
        GBLS    sp
        [ apcs_a
fp      SETS    "r10"
ip      SETS    "r11"
sp      SETS    "r12"
sl      SETS    "r13"
        |
sl      SETS    "r10"
fp      SETS    "r11"
ip      SETS    "r12"
sp      SETS    "r13"
        ]

        GET     macros.s

image
        [ is_module
        GET     module.s
        |
        SWI     OS_GetEnv
        MOV     r2, r1
        LDR     r1, data_limit
        ADR     r0, chunks
        MVN     r3, #0
        MOV     r4, #0
        MVN     r5, #0
        MOV     r6, #4 << 16
        SWI     SharedCLibrary_LibInitAPCS_R - Kind
        MOV     r4, r0
        ADR     r0, init_block
        MOV     r3, #0
        B       _kernel_init
        ]

; From here to `addresses_end`, a word of &8000 or more is an address, which a module relocates.
chunks  DCD     1, kernel_slots, ansi_slots, kernel_data, ansi_data
        DCD     2, ansi_slots, slots_end, ansi_data, data_end
        DCD     -1
init_block
        DCD     image, languages, language_end
languages
        [ :DEF: has_other_language
        DCD     52, other_code, other_code_end, other_name, 0, other_finalise, other_trap, 0, other_event, 0
        DCD     other_fast_event, 0, other_procedure_name
        ]
language
        DCD     language_end - language, code, code_end, language_name, initialise, 0
        DCD     trap_handler, uncaught_trap_handler, event_handler, unhandled_event_handler
language_end
data_base       DCD     kernel_data
ansi_base       DCD     ansi_data
data_limit      DCD     data_end
addresses_end

language_name   DCB     "C", 0
                ALIGN

        GET     slots.s

code
initialise
        STMFD   $sp!, {lr}
        LDR     r0, data_base
        LDR     r1, [$sl, #-536]
        ADD     r0, r0, r1
        MOV     r1, #1
        STRB    r1, [r0, #&115]         ; the heap may enlarge application space
        ADD     r0, $sp, #4
        LDR     r1, language + 4
        LDR     r2, language + 8
        BL      _clib_initialise
        ADR     r0, start
        LDMFD   $sp!, {pc}^

        Enter   start
        BL      find_statics
        BL      _kernel_command_string
        ADRL    r1, cases
        BL      _main
        Leave

find_statics
        LDR     r0, ansi_base
        LDR     r1, [$sl, #-536]
        ADD     r0, r0, r1
        ADD     r1, r0, #4
        ADD     r2, r1, #40
        ADD     r3, r2, #40
        ADRL    $ip, statics
        STMIA   $ip, {r0-r3}
        MOVS    pc, lr

        GET     show.s

; Ends a file of cases.
        MACRO
        Finish
        LTORG
code_end
kernel_data     %       &31C
ansi_data       %       &B48
data_end
        MEND
