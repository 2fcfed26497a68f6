; The two chunks' entries, in the order of the stubs' slots.

$C.kernel_entries
        Entries _kernel_init, _kernel_exit, _kernel_setreturncode, _kernel_exittraphandler
        Entries _kernel_unwind, _kernel_procname, _kernel_language, _kernel_command_string
        Entries _kernel_hostos, _kernel_swi, _kernel_osbyte, _kernel_osrdch
        Entries _kernel_oswrch, _kernel_osbget, _kernel_osbput, _kernel_osgbpb
        Entries _kernel_osword, _kernel_osfind, _kernel_osfile, _kernel_osargs
        Entries _kernel_oscli, _kernel_last_oserror, _kernel_system, _kernel_getenv
        Entries _kernel_setenv, _kernel_register_allocs, _kernel_alloc, _kernel_stkovf_split_0frame
        Entries _kernel_stkovf_split, _kernel_stkovf_copyargs, _kernel_stkovf_copy0args, _kernel_udiv
        Entries _kernel_urem, _kernel_udiv10, _kernel_sdiv, _kernel_srem
        Entries _kernel_sdiv10, _kernel_fpavailable, _kernel_moduleinit, _kernel_irqs_on
        Entries _kernel_irqs_off, _kernel_irqs_disabled, _kernel_entermodule, _kernel_escape_seen
        Entries _kernel_current_stack_chunk, _kernel_swi_c, _kernel_register_slotextend, _kernel_raise_error

$C.ansi_entries
        Entries trap_handler, uncaught_trap_handler, event_handler, unhandled_event_handler
        Entries x_stack_overflow, x_stack_overflow_1, x_udivide, x_uremainder
        Entries x_divide, x_divtest, x_remainder, x_multiply
        Entries _rd1chk, _rd2chk, _rd4chk, _wr1chk
        Entries _wr2chk, _wr4chk, _main, _exit
        Entries _clib_initialise, _backtrace, _count, _count1
        Entries _stfp, _ldfp, _printf, _fprintf
        Entries _sprintf, clock, difftime, mktime
        Entries time, asctime, ctime, gmtime
        Entries localtime, strftime, memcpy, memmove
        Entries strcpy, strncpy, strcat, strncat
        Entries memcmp, strcmp, strncmp, memchr
        Entries strchr, strcspn, strpbrk, strrchr
        Entries strspn, strstr, strtok, memset
        Entries strerror, strlen, atof, atoi
        Entries atol, strtod, strtol, strtoul
        Entries rand, srand, calloc, free
        Entries malloc, realloc, abort, atexit
        Entries exit, getenv, system, bsearch
        Entries qsort, abs, div, labs
        Entries ldiv, remove, rename, tmpfile
        Entries _old_tmpnam, fclose, fflush, fopen
        Entries freopen, setbuf, setvbuf, printf
        Entries fprintf, sprintf, scanf, fscanf
        Entries sscanf, vprintf, vfprintf, vsprintf
        Entries _vprintf, fgetc, fgets, fputc
        Entries fputs, __filbuf, getc, getchar
        Entries gets, __flsbuf, putc, putchar
        Entries puts, ungetc, fread, fwrite
        Entries fgetpos, fseek, fsetpos, ftell
        Entries rewind, clearerr, feof, ferror
        Entries perror, __ignore_signal_handler, __error_signal_marker, __default_signal_handler
        Entries signal, raise, setjmp, longjmp
        Entries acos, asin, atan, atan2
        Entries cos, sin, tan, cosh
        Entries sinh, tanh, exp, frexp
        Entries ldexp, log, log10, modf
        Entries pow, sqrt, ceil, fabs
        Entries floor, fmod, setlocale, isalnum
        Entries isalpha, iscntrl, isdigit, isgraph
        Entries islower, isprint, ispunct, isspace
        Entries isupper, isxdigit, tolower, toupper
        Entries __assert, _memcpy, _memset, localeconv
        Entries mblen, mbtowc, wctomb, mbstowcs
        Entries wcstombs, strxfrm, strcoll, _clib_finalisemodule
        Entries _clib_version, _clib_finalise, tmpnam, _swi
        Entries _swix
