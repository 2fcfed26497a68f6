; The traps into the services.

        MACRO
$label  TRAP    $number
$label  DCD     &E7F000F0 | (($number) << 8)
        MEND

                        ^       0
trap_reset              #       1
trap_swi                #       1       ; the SWI vector
trap_numbered_swi       #       1       ; R10 = the SWI, R14 = where to return
trap_vector_owner       #       1       ; R10 = the software vector, R14 = where to return
trap_interrupt          #       1       ; R0, R1 = IOC's requests A and B
trap_callbacks          #       1       ; R14 = the user-mode R15 that was about to be restored
trap_undefined_vector   #       1
trap_undefined          #       1
trap_prefetch_abort     #       1
trap_data_abort         #       1
trap_address_exception  #       1
trap_branch_to_zero     #       1
trap_error_handler      #       1
trap_exit_handler       #       1
trap_breakpoint_handler #       1
trap_sound_fill         #       1
trap_sound_schedule     #       1
trap_voice_start        #       1
trap_voice_fill         #       1
trap_queue_schedule     #       1
trap_queue_remove       #       1
trap_debugger_stop      #       1
trap_buffer_insert      #       1       ; on InsV, RemV and CnpV
trap_buffer_remove      #       1
trap_buffer_count       #       1
trap_horizontal_line    #       1

; A call to guest code returns to a trap whose number says how many calls were already waiting.
deepest_call            EQU     64
trap_returned           EQU     &100
trap_passed_on          EQU     &200

; The other parts number their traps from these.
desktop_traps           EQU     &2C0
input_traps             EQU     &300
filing_traps            EQU     &340
language_traps          EQU     &380
basic_traps             EQU     &3C0
clib_traps              EQU     &400
