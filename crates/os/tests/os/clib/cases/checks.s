; The checks of pointers that a compiler can add. RISC OS passes only addresses in application space.

        GET     ../client/client.s

        Enter   cases
        Ptr     _rd1chk, @buffer+1
        Ptr     _rd2chk, @buffer+2
        Ptr     _rd4chk, @buffer+4
        Ptr     _wr1chk, @buffer+1
        Ptr     _wr2chk, @buffer+2
        Ptr     _wr4chk, @buffer+4
        Leave   0
        Finish
