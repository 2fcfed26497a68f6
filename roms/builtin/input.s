; The code that the standard key handler's tables lead to.

                        ^       input_traps
trap_special_key        #       1       ; R1 = what has happened, R2 = the key, R5 = the keyboard's status

special_key
        TRAP    trap_special_key

; A handler finds two routines at R3, for a mouse button and for Break. The kernel has already seen to both.
key_services
        MOVS    pc, lr
ignore_key
        MOVS    pc, lr
