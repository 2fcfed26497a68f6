; The routines that the desktop's modules hand to the rest of the system. Their services are in crates/desktop.

                        ^       desktop_traps
trap_pre_filters                # 1     ; R0 = the poll's mask, R1 = its block, R2 = the task
trap_post_filters               # 1     ; R0 = the event, and the same
trap_draw_dragged_sprite        # 1     ; R0 to R3 = the box
trap_remove_dragged_sprite      # 1
trap_filer_upcall               # 1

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
