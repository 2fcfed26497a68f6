; The routines that are traps, which crates/clib serves under the same names. Each returns as MOVS pc, lr would.

        Served  _kernel_setreturncode, _kernel_exittraphandler, _kernel_unwind, _kernel_procname, _kernel_language
        Served  _kernel_command_string, _kernel_hostos, _kernel_swi, _kernel_swi_c, _kernel_osbyte
        Served  _kernel_osrdch, _kernel_oswrch, _kernel_osbget, _kernel_osbput, _kernel_osgbpb
        Served  _kernel_osword, _kernel_osfind, _kernel_osfile, _kernel_osargs, _kernel_oscli
        Served  _kernel_last_oserror, _kernel_system, _kernel_getenv, _kernel_setenv, _kernel_register_allocs
        Served  _kernel_register_slotextend, _kernel_alloc, _kernel_fpavailable, _kernel_escape_seen, _kernel_raise_error
        Served  _swi, _swix

        Served  _rd1chk, _rd2chk, _rd4chk, _clib_initialise, _clib_version
        Served  _backtrace

        Served  clock, difftime, mktime, time, asctime
        Served  ctime, gmtime, localtime, strftime, setlocale
        Served  localeconv, strerror, strtok, strcoll, strxfrm
        Served  mblen, mbtowc, wctomb, mbstowcs, wcstombs

        Served  atof, atoi, strtod, strtol, strtoul
        Served  srand, calloc, free, malloc, realloc
        Served  atexit, getenv, system, signal, setjmp
        Served  longjmp

        Served  remove, rename, tmpfile, tmpnam, fclose
        Served  fflush, fopen, freopen, setbuf, setvbuf
        Served  printf, fprintf, sprintf, scanf, fscanf
        Served  sscanf, vprintf, vfprintf, vsprintf, __filbuf
        Served  __flsbuf, fgets, gets, fputs, puts
        Served  ungetc, fread, fwrite, fgetpos, fseek
        Served  fsetpos, ftell, rewind, perror

        Served  acos, asin, atan, atan2, cos
        Served  sin, tan, cosh, sinh, tanh
        Served  exp, frexp, ldexp, log, log10
        Served  modf, pow, sqrt, ceil, floor
        Served  fmod

$C._wr1chk      EQU     $C._rd1chk
$C._wr2chk      EQU     $C._rd2chk
$C._wr4chk      EQU     $C._rd4chk
$C._printf      EQU     $C.printf
$C._fprintf     EQU     $C.fprintf
$C._sprintf     EQU     $C.sprintf
$C._vprintf     EQU     $C.vfprintf
$C.atol         EQU     $C.atoi
$C._old_tmpnam  EQU     $C.tmpnam

; Those for the library's own use.
        Served  start_kernel, start_module_kernel, start_in_module, parse_command_line, next_language_finaliser
        Served  next_exit_function, close_streams, release_module, leave, leave_with_error
        Served  run_chained

        Served  error_handler, exit_handler, callback_handler, upcall_handler, fast_event_handler
        Served  find_handler, resume_interrupted, unhandled_trap, take_signal_handler, take_trap_handler
        Served  describe_signal, describe_trap, describe_assertion

        Served  extend_stack, move_frame, chunk_allocated, leave_chunk, add_to_heap
        Served  subprogram_exited, subprogram_failed, divide_by_zero, change_case, missing_entry
        Served  describe_heap_failure, chunk_freed
