; The filing systems.

trap_register_files     EQU     filing_traps

; What Service_ResourceFSStarting hands round: R0 is a list of files to add.
register_files
        TRAP    trap_register_files

; What FileCore_Create gives a driver to call when it has finished in the background.
file_core_done
        MOVS    pc, lr
