; The routines that the desktop's modules hand to the rest of the system. Their services are in crates/desktop.

                        ^       desktop_traps
