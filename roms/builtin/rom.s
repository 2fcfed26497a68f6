; The built-in operating system's ROM.
;
; This is the part that has to be ARM code: the ways in from the processor's vectors, the ways back from guest code,
; and the loops in which time passes. The services are in crates/kernel, and are reached by a trap, an instruction that
; is undefined anywhere but in ROM.
;
; crates/os adds the modules' headers, and a directory of every label and constant here. Services find those by name,
; so labels may move and traps may be renumbered. A name that is taken away must still be served, for older states.

        ORG     &3800000

        GET     traps.s

; The words of page zero that this code shares with programs and with the services.
irq1_vector     EQU     &100
callback_flag   EQU     &107
irq_semaphore   EQU     &108
wake_count      EQU     &11C
callback_buffer EQU     &A20            ; where the last callback saved the registers

ioc             EQU     &3200000
irq_request_a   EQU     &14
irq_request_b   EQU     &24

irq_disable     EQU     1 << 27
mode_bits       EQU     3

; After a reset the ROM also shows at address 0, so the first jump must be absolute.
        LDR     pc, reset_address
reset_address
        DCD     reset
        DCD     0, 0, 0, 0              ; where the pointer to the directory goes
        DCB     "Syracuse built-in operating system", 0
        ALIGN

reset   TRAP    trap_reset

        GET     entries.s
        GET     sound.s
        GET     input.s
        GET     filing.s
        GET     language.s
        GET     desktop.s
        GET     basic.s
        GET     clib/clib.s
