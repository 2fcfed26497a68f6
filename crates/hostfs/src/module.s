; The HostFS module, for Acorn's RISC OS: a filing system, its icons on the icon bar, and autostart.
;
; The work is done by the podule. Writing a request's number to it makes it act on the registers, with r12 pointing
; at our workspace; it answers in the registers, and leaves r10 zero or, after a failure, r0 pointing at an error.
; The numbers and offsets in capitals are shared with mod.rs.
;
; It is assembled once for each REVISION of the card. A revision that has been released must not change by a byte.

PODULE                  EQU &33C0000
WHEEL_WORD              EQU PODULE + &3FF8 ; Not zero while the host's wheel has turns to give
V_FLAG                  EQU 1 << 28
FS_NUMBER               EQU &99
FS_CANONICAL_PATHS      EQU 1 << 23

Service_Error           EQU &06
Service_Reset           EQU &27
Service_NewApplication  EQU &2A
Service_FSRedeclare     EQU &40
Service_StartFiler      EQU &4B
Service_StartedFiler    EQU &4C
Service_FilerDying      EQU &4F
Service_WimpReportError EQU &57

REQUEST_OPEN            EQU 1
REQUEST_GET_BYTES       EQU 2
REQUEST_PUT_BYTES       EQU 3
REQUEST_ARGS            EQU 4
REQUEST_CLOSE           EQU 5
REQUEST_FILE            EQU 6
REQUEST_FUNC            EQU 7
REQUEST_ICON            EQU 8
REQUEST_OPEN_DISC       EQU 9
REQUEST_AUTOSTART       EQU 10
REQUEST_BOOT            EQU 11
REQUEST_FREE            EQU 12
REQUEST_CHANGED         EQU 13
REQUEST_SCROLL          EQU 14
REQUEST_VARIABLE        EQU 15

FUNC_BOOT               EQU 10
FS_COMMAND              EQU 1 << 31     ; A command that is ours only while HostFS is the filing system
UpCall_ModifyingFile    EQU 3
MODIFYING_CREATE        EQU 7
WATCH_INTERVAL          EQU 50          ; Centiseconds between looks at the directories that the Filer shows
POLL_WORD               EQU 1 << 22     ; In the poll mask
PollWord_NonZero        EQU 13

TASK                    EQU 0           ; Our Wimp task: 0 none, -1 asked to start
ICON_HANDLES            EQU 4           ; A word for each disc
FILER_TASK              EQU &80
CALLING_TASK            EQU &84         ; The task that FSEntry_Func was last called for
WIMP_VERSION            EQU &88
RESIDENT                EQU &8C         ; The address of the copy of that part of following.s, or 0
IS_PROGRAM              EQU &90         ; The command that is being started is the one to follow
WIMP_BLOCK              EQU &100
CURRENT_DIRECTORY       EQU &700
PATH_SIZE               EQU &100
WORKSPACE_SIZE          EQU &900

ByteV                   EQU 6
BYTE_DRAWING_BANK       EQU 112
BYTE_SHOWN_BANK         EQU 113
MODE_SCREEN_SIZE        EQU 7
IRQ_SEMAPHORE           EQU &108        ; Not zero while an interrupt is being served
LARGEST_SCREEN          EQU 480 * 1024
SCREEN_AREA             EQU 2
SPARE_MEMORY            EQU 768 * 1024  ; Left free, where there is plenty, for a program to add to the screen or RMA

module  DCD     task_start - module
        DCD     initialise - module
        DCD     finalise - module
        DCD     service - module
        DCD     title - module
        DCD     help - module
        DCD     commands - module

title   DCB     "HostFS", 0
        IF      REVISION = 1
help    DCB     "HostFS", 9, 9, "1.00 (Syracuse)", 0
        ELSE
help    DCB     "HostFS", 9, 9, "1.10 (Syracuse)", 0
        ENDIF
        ALIGN

commands
        DCB     "HostFS", 0
        ALIGN
        DCD     select - module, 0, select_syntax - module, select_help - module
task_command
        DCB     "Desktop_HostFS", 0
        ALIGN
        DCD     enter_task - module, 0, 0, 0
        IF      REVISION > 1
        DCB     "Free", 0
        ALIGN
        DCD     free - module, FS_COMMAND | 1 << 16, free_syntax - module, free_help - module
        ENDIF
        DCD     0

select_help
        DCB     "*HostFS selects the filing system that shows the host's folders.", 13
select_syntax
        DCB     "Syntax: *HostFS", 0
        ALIGN

initialise
        STMFD   sp!, {lr}
        LDR     r2, [r12]
        TEQ     r2, #0
        BNE     %F10
        MOV     r0, #6
        MOV     r3, #WORKSPACE_SIZE
        SWI     XOS_Module
        LDMVSFD sp!, {pc}
        STR     r2, [r12]
        IF      REVISION > 3
        MOV     r12, r2
        BL      make_resident
        ENDIF
10      MOV     r12, r2
        MOV     r0, #0
        STR     r0, [r12, #TASK]
        IF      REVISION > 1
        STR     r0, [r12, #FILER_TASK]
        ENDIF
        BL      declare
        LDMFD   sp!, {pc}

declare STMFD   sp!, {r0-r3, lr}
        MOV     r0, #12
        ADR     r1, module
        MOV     r2, #information - module
        MOV     r3, r12
        SWI     XOS_FSControl
        STRVS   r0, [sp]
        LDMFD   sp!, {r0-r3, pc}

information
        DCD     title - module, title - module
        DCD     fs_open - module, fs_get_bytes - module, fs_put_bytes - module, fs_args - module
        DCD     fs_close - module, fs_file - module
        DCD     FS_CANONICAL_PATHS | FS_NUMBER
        DCD     fs_func - module, 0

finalise
        STMFD   sp!, {lr}
        LDR     r12, [r12]
        BL      close_task
        IF      REVISION > 2
        MOV     r0, #ByteV
        ADRL    r1, byte_call
        MOV     r2, r12
        SWI     XOS_Release
        ENDIF
        MOV     r0, #16
        ADR     r1, title
        SWI     XOS_FSControl
        LDMFD   sp!, {lr}
        BICS    pc, lr, #V_FLAG

select  STMFD   sp!, {lr}
        MOV     r0, #14
        ADR     r1, title
        SWI     XOS_FSControl
        LDMFD   sp!, {pc}

enter_task
        STMFD   sp!, {lr}
        MOV     r2, r0
        MOV     r0, #2
        ADR     r1, title
        SWI     XOS_Module
        LDMFD   sp!, {pc}

service
        IF      REVISION > 3
        TEQ     r1, #Service_Error
        TEQNE   r1, #Service_NewApplication
        TEQNE   r1, #Service_WimpReportError
        BEQ     pass_on_service
        ENDIF
        TEQ     r1, #Service_Reset
        TEQNE   r1, #Service_FSRedeclare
        TEQNE   r1, #Service_StartFiler
        TEQNE   r1, #Service_StartedFiler
        TEQNE   r1, #Service_FilerDying
        MOVNES  pc, lr
        STMFD   sp!, {r0-r2, lr}
        LDR     r12, [r12]
        IF      REVISION > 2
        TEQ     r1, #Service_Reset
        BLEQ    set_up
        ENDIF
        LDR     r2, [r12, #TASK]
        TEQ     r1, #Service_FSRedeclare
        BEQ     %F10
        TEQ     r1, #Service_FilerDying
        BEQ     %F20
        TEQ     r1, #Service_StartFiler
        BEQ     %F30
        TEQ     r1, #Service_Reset
        CMNNE   r2, #1
        MOVEQ   r2, #0
        STREQ   r2, [r12, #TASK]
        LDMFD   sp!, {r0-r2, pc}^
10      BL      declare
        LDMFD   sp!, {r0-r2, pc}^
20      BL      close_task
        LDMFD   sp!, {r0-r2, pc}^
30      TEQ     r2, #0
        LDMNEFD sp!, {r0-r2, pc}^
        MVN     r2, #0
        STR     r2, [r12, #TASK]
        IF      REVISION > 1
        STR     r0, [r12, #FILER_TASK]
        ENDIF
        ADR     r0, task_command
        MOV     r1, #0
        ADD     sp, sp, #8
        LDMFD   sp!, {r2, pc}^

; ---- What the program that is to start needs, from before any disc boots

        IF      REVISION > 2
set_up  STMFD   sp!, {r0-r6, r10, r11, lr}
        MOV     r11, #PODULE
        MOV     r5, #0
10      MOV     r10, #REQUEST_VARIABLE  ; r0 to r4 := what sets variable number r5, or r0 := 0 after the last;
        STRB    r10, [r11]              ; r6 := whether to make room for screen banks
        TEQ     r0, #0
        BEQ     %F20
        SWI     XOS_SetVarVal
        ADD     r5, r5, #1
        B       %B10
20      TEQ     r6, #0
        MOV     r0, #ByteV
        ADR     r1, byte_call
        MOV     r2, r12
        SWINE   XOS_Claim
        IF      REVISION > 3
        BL      follow_boot
        ENDIF
        LDMFD   sp!, {r0-r6, r10, r11, pc}^

; RISC OS enlarges the screen for a mode, but not for a bank. Memory cannot be moved during an interrupt.
byte_call
        TEQ     r0, #BYTE_DRAWING_BANK
        TEQNE   r0, #BYTE_SHOWN_BANK
        MOVNES  pc, lr
        STMFD   sp!, {r0-r3, lr}
        MOV     r0, #0
        LDR     r0, [r0, #IRQ_SEMAPHORE]
        TEQ     r0, #0
        LDMNEFD sp!, {r0-r3, pc}^
        AND     r3, r1, #&FF
        MVN     r0, #0
        MOV     r1, #MODE_SCREEN_SIZE
        SWI     XOS_ReadModeVariable
        MUL     r3, r2, r3
        CMP     r3, #LARGEST_SCREEN
        LDMHIFD sp!, {r0-r3, pc}^
        MOV     r0, #SCREEN_AREA
        SWI     XOS_ReadDynamicArea
        SUBS    r1, r3, r1
        MOV     r0, #SCREEN_AREA
        SWIGT   XOS_ChangeDynamicArea
        LDMFD   sp!, {r0-r3, pc}^
        ENDIF

; ---- The filing system's entries

        MACRO
$label  Entry   $request
$label  STMFD   sp!, {r10, r11}
        MOV     r10, #$request
        B       fs_request
        MEND

fs_open         Entry REQUEST_OPEN
fs_get_bytes    Entry REQUEST_GET_BYTES
fs_put_bytes    Entry REQUEST_PUT_BYTES
fs_args         Entry REQUEST_ARGS
fs_close        Entry REQUEST_CLOSE
fs_file         Entry REQUEST_FILE
        IF      REVISION = 1
fs_func         Entry REQUEST_FUNC
        ELSE
fs_boot_command Entry REQUEST_BOOT      ; r0 := the command that runs !Boot, or 0
fs_free_text    Entry REQUEST_FREE      ; r0 := what to print of the disc that r0 names, or else that r1 is on
fs_other_func   Entry REQUEST_FUNC

fs_func TEQ     r0, #FUNC_BOOT
        BEQ     boot
        STMFD   sp!, {r0, r1, lr}
        MOV     r0, #5
        SWI     XWimp_ReadSysInfo
        MOVVS   r0, #0
        STR     r0, [r12, #CALLING_TASK]
        LDMFD   sp!, {r0, r1, lr}
        B       fs_other_func

boot    STMFD   sp!, {lr}
        BL      fs_boot_command
        LDMVSFD sp!, {pc}
        TEQ     r0, #0
        SWINE   XOS_CLI
        LDMFD   sp!, {pc}

; A filing system's command is given the r12 that its entries are: the workspace itself.
free    STMFD   sp!, {r0, lr}
        MOV     r0, #37
        ADR     r1, current_directory
        ADD     r2, r12, #CURRENT_DIRECTORY
        MOV     r3, #0
        STRB    r3, [r2]
        MOV     r4, #0
        MOV     r5, #PATH_SIZE
        SWI     XOS_FSControl
        LDMFD   sp!, {r0}
        ADD     r1, r12, #CURRENT_DIRECTORY
        BL      fs_free_text
        SWIVC   XOS_Write0
        LDMFD   sp!, {pc}

current_directory
        DCB     "HostFS:@", 0
free_help
        DCB     "*Free shows the room that there is on one of HostFS's discs.", 13
free_syntax
        DCB     "Syntax: *Free [<disc>]", 0
        ALIGN
        ENDIF

fs_request
        MOV     r11, #PODULE
        STRB    r10, [r11]
        TEQ     r10, #0
        LDMFD   sp!, {r10, r11}
        BICEQS  pc, lr, #V_FLAG
        ORRS    pc, lr, #V_FLAG

; ---- The desktop task. It runs in user mode and uses no stack.

close_task
        STMFD   sp!, {lr}
        LDR     r0, [r12, #TASK]
        MOV     r1, #0
        STR     r1, [r12, #TASK]
        LDR     r1, task_word
        CMP     r0, #0
        SWIGT   XWimp_CloseDown
        LDMFD   sp!, {pc}^

task_word
        DCB     "TASK"
task_name
        DCB     "HostFS Filer", 0
        ALIGN

; Makes request r10.
task_request
        MOV     r9, lr
        SWI     XOS_EnterOS
        MOV     r11, #PODULE
        STRB    r10, [r11]
        MOVS    pc, r9

task_start
        LDR     r12, [r12]
        LDR     r0, [r12, #TASK]
        CMP     r0, #0
        SWIGT   OS_Exit
        IF      REVISION > 1
        MOV     r0, #300                ; The first Wimp with poll words
        LDR     r1, task_word
        ADR     r2, task_name
        MOV     r3, #0
        SWI     XWimp_Initialise
        BVC     %F05
        ENDIF
        MOV     r0, #200
        LDR     r1, task_word
        ADR     r2, task_name
        SWI     XWimp_Initialise
        SWIVS   OS_Exit
05      STR     r1, [r12, #TASK]
        IF      REVISION > 1
        STR     r0, [r12, #WIMP_VERSION]
        ENDIF

        MOV     r8, #0                  ; How many discs have icons
10      MOV     r0, r8
        MOV     r10, #REQUEST_ICON      ; r1 := disc r0's icon block, or 0
        BL      task_request
        TEQ     r1, #0
        BEQ     %F20
        SWI     XWimp_CreateIcon
        ADD     r1, r12, #ICON_HANDLES
        STR     r0, [r1, r8, LSL #2]
        ADD     r8, r8, #1
        B       %B10

20      MOV     r7, #&30                ; The poll mask. The first null event shows that the desktop is ready.
        IF      REVISION = 1
poll    MOV     r0, r7
        ADD     r1, r12, #WIMP_BLOCK
        SWI     XWimp_Poll
        BVS     quit
        TEQ     r0, #0
        BEQ     autostart
        ELSE
        MOV     r6, #0                  ; When the next is wanted
poll    BIC     r0, r7, #1
        LDR     r3, [r12, #WIMP_VERSION]
        CMP     r3, #300
        ORRHS   r0, r0, #POLL_WORD
        LDR     r3, wheel_word
        ADD     r1, r12, #WIMP_BLOCK
        MOV     r2, r6
        SWI     XWimp_PollIdle
        BVS     quit
        TEQ     r0, #0
        BEQ     idle
        TEQ     r0, #PollWord_NonZero
        BEQ     scroll
        ENDIF
        TEQ     r0, #6
        BEQ     click
        TEQ     r0, #17
        TEQNE   r0, #18
        LDREQ   r0, [r1, #16]
        TEQEQ   r0, #0                  ; Message_Quit
        BNE     poll
quit    LDR     r0, [r12, #TASK]
        LDR     r1, task_word
        SWI     XWimp_CloseDown
        MOV     r0, #0
        STR     r0, [r12, #TASK]
        SWI     OS_Exit

click   LDR     r0, [r1, #8]
        TST     r0, #5                  ; Select or Adjust
        BEQ     poll
        LDR     r2, [r1, #16]
        ADD     r1, r12, #ICON_HANDLES
        MOV     r0, r8
10      SUBS    r0, r0, #1
        BMI     poll
        LDR     r3, [r1, r0, LSL #2]
        TEQ     r3, r2
        BNE     %B10
        MOV     r10, #REQUEST_OPEN_DISC ; r0 := the command that opens disc r0's root, or 0
        BL      task_request
        TEQ     r0, #0
        SWINE   XWimp_StartTask
        B       poll

        IF      REVISION > 1
wheel_word
        DCD     WHEEL_WORD

; Asks the owner of the window under the pointer to scroll it, as its scroll bar would.
scroll  SWI     XWimp_GetPointerInfo
        LDR     r0, [r1, #12]
        STR     r0, [r1]
        SWI     XWimp_GetWindowState
        MVNVS   r0, #0
        STRVS   r0, [r1]
        MOV     r10, #REQUEST_SCROLL    ; Makes the state at r1 an event's block. r0 := the event, or 0 for none
        BL      task_request
        LDR     r2, [r1]
        TEQ     r0, #0
        SWINE   XWimp_SendMessage
        B       poll

; Tells the Filer of each directory that has changed on the host, as FileSwitch would of a file made in it.
idle    TST     r7, #1
        BEQ     autostart
        IF      REVISION > 3
        BL      count_tasks
        ENDIF
10      MOV     r10, #REQUEST_CHANGED   ; r1 := a name in a directory that has changed, or 0
        BL      task_request
        TEQ     r1, #0
        BEQ     %F20
        STR     r8, [r12, #WIMP_BLOCK]
        MOV     r0, #UpCall_ModifyingFile
        MOV     r6, #0
        LDR     r8, information + 32
        MOV     r9, #MODIFYING_CREATE
        SWI     XOS_UpCall
        LDR     r8, [r12, #WIMP_BLOCK]
        B       %B10
20      SWI     XOS_ReadMonotonicTime
        ADD     r6, r0, #WATCH_INTERVAL
        B       poll
        ENDIF

autostart
        ORR     r7, r7, #1              ; Autostart is done
        MOV     r10, #REQUEST_AUTOSTART ; r3 := a command that sets the directory; r4 := the next program's command, or 0;
        BL      task_request            ; r5 := the least screen memory; r6 := the least application space, or 0;
                                        ; r2 := whether it is the program to follow
        TEQ     r4, #0
        IF      REVISION = 1
        BEQ     poll
        ELSE
        BEQ     idle
        ENDIF
        IF      REVISION > 3
        STR     r2, [r12, #IS_PROGRAM]
        ENDIF
        MOV     r0, r3
        SWI     XOS_CLI

        MOV     r0, #SCREEN_AREA
        SWI     XOS_ReadDynamicArea
        SUBS    r1, r5, r1
        MOV     r0, #SCREEN_AREA
        SWIGT   XOS_ChangeDynamicArea

        MVN     r0, #0
        MVN     r1, #0
        SWI     XWimp_SlotSize
        MOV     r5, r1                  ; The usual size of a new task
        TEQ     r6, #0
        BEQ     %F10
        SUB     r2, r2, #SPARE_MEMORY
        CMP     r1, r2
        MOVLT   r1, r2
        CMP     r1, r6
        MOVLT   r1, r6
        MVN     r0, #0
        SWI     XWimp_SlotSize

10
        IF      REVISION > 3
        BL      count_tasks
        LDR     r0, [r12, #IS_PROGRAM]
        TEQ     r0, #0
        MOV     r0, #CLIV
        ADRL    r1, first_command
        MOV     r2, r12
        SWINE   XOS_Claim
        ENDIF
        MOV     r0, r4
        SWI     XWimp_StartTask
        IF      REVISION > 3
        MOV     r0, #CLIV               ; In case no task could be made
        ADRL    r1, first_command
        MOV     r2, r12
        SWI     XOS_Release
        ENDIF
        MVN     r0, #0
        MOV     r1, r5
        SWI     XWimp_SlotSize
        B       autostart

        IF      REVISION > 3
; Tells the card how many tasks there are.
count_tasks
        MOV     r0, #0
        SWI     XWimp_ReadSysInfo
        MOV     r10, #REQUEST_TASKS
        B       task_request

        INCLUDE following.s
        ENDIF
