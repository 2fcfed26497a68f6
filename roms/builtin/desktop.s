; The routines that the desktop's modules hand to the rest of the system. Their services are in crates/desktop.

                        ^       desktop_traps
trap_pre_filters                # 1     ; R0 = the poll's mask, R1 = its block, R2 = the task
trap_post_filters               # 1     ; R0 = the event, and the same
trap_draw_dragged_sprite        # 1     ; R0 to R3 = the box
trap_remove_dragged_sprite      # 1
trap_filer_upcall               # 1
trap_window_start               # 1     ; TaskWindow's start as an application
trap_window_error               # 1     ; its error handler
trap_window_exit                # 1     ; its exit handler
trap_window_write               # 1     ; on WrchV
trap_window_read                # 1     ; on RdchV
trap_window_byte                # 1     ; on ByteV
trap_window_upcall              # 1     ; on UpCallV
trap_window_preempt             # 1     ; its callback
trap_shell_start                # 1     ; ShellCLI's start and its handlers
trap_shell_error                # 1
trap_shell_exit                 # 1
trap_watchdog                   # 1     ; the callback for Alt and Break

call_pre_filters
        TRAP    trap_pre_filters
call_post_filters
        TRAP    trap_post_filters

draw_dragged_sprite
        TRAP    trap_draw_dragged_sprite
remove_dragged_sprite
        TRAP    trap_remove_dragged_sprite

; On UpCallV, while the Filer has a directory open.
filer_upcall
        TRAP    trap_filer_upcall

window_start            TRAP    trap_window_start
window_error            TRAP    trap_window_error
window_exit             TRAP    trap_window_exit
window_write            TRAP    trap_window_write
window_read             TRAP    trap_window_read
window_byte             TRAP    trap_window_byte
window_upcall           TRAP    trap_window_upcall
window_preempt          TRAP    trap_window_preempt

shell_start             TRAP    trap_shell_start
shell_error             TRAP    trap_shell_error
shell_exit              TRAP    trap_shell_exit

watchdog                TRAP    trap_watchdog

; An application's !Run file, as ResourceFS lists one: an Obey file of 1992, which anyone may read.
        MACRO
        Application $name
run_$name
        DCD     after_$name - run_$name, &FFFFEB44, 0, end_$name - text_$name, &13
        DCB     "Apps.!$name..!Run", 0
        ALIGN
        DCD     end_$name - text_$name + 4
text_$name
        DCB     "Desktop_$name", 10
end_$name
        ALIGN
after_$name
        MEND

; Acorn's applications, whose commands say that they are missing.
rom_applications
        Application Alarm
        Application Calc
        Application Chars
        Application Configure
        Application Draw
        Application Edit
        Application Help
        Application Paint
        DCD     0
