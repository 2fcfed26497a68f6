; A program's start and end, and the growth of its stack and heap.

; R0 = the block that describes the program, R1 and R2 = its first stack chunk, R4 = the end of its memory.
$C._kernel_init
        BL      $C.start_kernel
        B       $C.run_languages

; R0 = that block, R6 = the size of its stack, R8 = the module's private word.
$C._kernel_entermodule
        BL      $C.start_in_module

; Initialises each language, and runs the one that says that it has the main program.
$C.run_languages
        LDR     r0, [$sl, #clib_statics]
        ASSERT  clib_languages = 0
        LDMIA   r0, {r4, r5}
        MOV     r6, #0
10      CMP     r4, r5
        BHS     %F20
        LDR     r7, [r4]
        CMP     r7, #16
        LDRHI   r1, [r4, #16]
        MOVLS   r1, #0
        MOVS    r0, r1
        CallAt  r1, NE
        TEQ     r0, #0
        MOVNE   r6, r0
        ADD     r4, r4, r7
        CMP     r7, #0
        BGT     %B10
20      TEQ     r6, #0
        ADREQ   r0, $C.no_main_program
        BEQ     $C._kernel_raise_error
        CallAt  r6
        B       $C._kernel_exit

$C.no_main_program
        DCD     &800E01
        DCB     "No main program", 0
        ALIGN

; R0 = the block that describes the module, R1 = the bottom of the supervisor stack. The return address is stacked.
$C._kernel_moduleinit
        LDR     lr, [$sp], #4
        B       $C.start_module_kernel

; R0 = the command line, R1 = main.
$C._main
        EnterFrame
        MOV     r4, r1
        BL      $C.parse_command_line
        CallAt  r4
$C.exit
$C._exit
        EnterFrame
        BL      $C._kernel_setreturncode
$C._kernel_exit
        BL      $C.finalise
        B       $C.leave

; R4 = an error for the program's caller.
$C.give_up
        BL      $C.finalise
        B       $C.leave_with_error

; R4 = the command that replaces the program.
$C.chain
        BL      $C.finalise
        B       $C.run_chained

$C.finalise
        EnterFrame
10      BL      $C.next_language_finaliser
        MOVS    r4, r0
        CallAt  r4, NE
        TEQ     r4, #0
        BNE     %B10
        BL      $C._clib_finalise
        LeaveFrame

$C._clib_finalise
        EnterFrame
10      BL      $C.next_exit_function
        MOVS    r4, r0
        CallAt  r4, NE
        TEQ     r4, #0
        BNE     %B10
        BL      $C.close_streams
        LeaveFrame

; R0 = the module's private word.
$C._clib_finalisemodule
        EnterFrame
        MOV     r4, r0
        BL      $C._clib_finalise
        MOV     r0, r4
        BL      $C.release_module
        LeaveFrame

$C._kernel_current_stack_chunk
        ADD     r0, $sl, #clib_chunk
        MOVS    pc, lr

; A function has made its frame and found the stack short. For the second of each pair, ip = the sp that it needs.
$C.x_stack_overflow
$C._kernel_stkovf_split_0frame
        MOV     $ip, $sp
$C.x_stack_overflow_1
$C._kernel_stkovf_split
        B       $C.extend_stack

; The same for one that reaches its arguments through sp. For the second, ip = how many words of them are stacked.
$C._kernel_stkovf_copy0args
        MOV     $ip, #0
$C._kernel_stkovf_copyargs
        B       $C.move_frame

; Has the allocator in ip find R0 bytes for a stack chunk.
$C.allocate_chunk
        CallAt  $ip
        B       $C.chunk_allocated

; Has the routine in ip free the chunk at R0.
$C.free_chunk
        CallAt  $ip
        B       $C.chunk_freed

; Asks the client to enlarge the heap, and then tries the entry in ip again.
$C.ask_for_memory
        STMFD   $sp!, {r0-r3, $ip, lr}
        LDR     r2, [$sl, #clib_statics]
        LDR     r0, [r2, #clib_bytes_wanted]
        SUB     $sp, $sp, #4
        MOV     r1, $sp
        MOV     lr, pc
        LDR     pc, [r2, #clib_slot_extender]
        LDR     r1, [$sp], #4
        BL      $C.add_to_heap
        LDMFD   $sp!, {r0-r3, $ip, lr}
        MOV     pc, $ip

$C._kernel_irqs_on
        BICS    pc, lr, #irq_disable

$C._kernel_irqs_off
        ORRS    pc, lr, #irq_disable

$C._kernel_irqs_disabled
        AND     r0, lr, #irq_disable
        MOVS    pc, lr

; For profiling: a count follows the call, and for the second a word that says where it is in the source.
$C._count
        BIC     $ip, lr, #&FC000003
        ADD     lr, lr, #4
        B       %F10
$C._count1
        BIC     $ip, lr, #&FC000003
        ADD     lr, lr, #8
10      STR     lr, [$sp, #-4]!
        LDR     lr, [$ip]
        ADD     lr, lr, #1
        STR     lr, [$ip]
        LDMFD   $sp!, {pc}^
