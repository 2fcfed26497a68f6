; The stubs' two tables of branches, which the library fills in.

        MACRO
        Slots   $a, $b, $c, $d
        [ "$a" <> ""
$a      MOV     pc, #0
        Slots   $b, $c, $d
        ]
        MEND

kernel_slots
        Slots   _kernel_init, _kernel_exit, _kernel_setreturncode, _kernel_exittraphandler
        Slots   _kernel_unwind, _kernel_procname, _kernel_language, _kernel_command_string
        Slots   _kernel_hostos, _kernel_swi, _kernel_osbyte, _kernel_osrdch
        Slots   _kernel_oswrch, _kernel_osbget, _kernel_osbput, _kernel_osgbpb
        Slots   _kernel_osword, _kernel_osfind, _kernel_osfile, _kernel_osargs
        Slots   _kernel_oscli, _kernel_last_oserror, _kernel_system, _kernel_getenv
        Slots   _kernel_setenv, _kernel_register_allocs, _kernel_alloc, _kernel_stkovf_split_0frame
        Slots   _kernel_stkovf_split, _kernel_stkovf_copyargs, _kernel_stkovf_copy0args, _kernel_udiv
        Slots   _kernel_urem, _kernel_udiv10, _kernel_sdiv, _kernel_srem
        Slots   _kernel_sdiv10, _kernel_fpavailable, _kernel_moduleinit, _kernel_irqs_on
        Slots   _kernel_irqs_off, _kernel_irqs_disabled, _kernel_entermodule, _kernel_escape_seen
        Slots   _kernel_current_stack_chunk, _kernel_swi_c, _kernel_register_slotextend, _kernel_raise_error

ansi_slots
        Slots   trap_handler, uncaught_trap_handler, event_handler, unhandled_event_handler
        Slots   x_stack_overflow, x_stack_overflow_1, x_udivide, x_uremainder
        Slots   x_divide, x_divtest, x_remainder, x_multiply
        Slots   _rd1chk, _rd2chk, _rd4chk, _wr1chk
        Slots   _wr2chk, _wr4chk, _main, _exit
        Slots   _clib_initialise, _backtrace, _count, _count1
        Slots   _stfp, _ldfp, _printf, _fprintf
        Slots   _sprintf, clock, difftime, mktime
        Slots   time, asctime, ctime, gmtime
        Slots   localtime, strftime, memcpy, memmove
        Slots   strcpy, strncpy, strcat, strncat
        Slots   memcmp, strcmp, strncmp, memchr
        Slots   strchr, strcspn, strpbrk, strrchr
        Slots   strspn, strstr, strtok, memset
        Slots   strerror, strlen, atof, atoi
        Slots   atol, strtod, strtol, strtoul
        Slots   rand, srand, calloc, free
        Slots   malloc, realloc, abort, atexit
        Slots   exit, getenv, system, bsearch
        Slots   qsort, abs, div, labs
        Slots   ldiv, remove, rename, tmpfile
        Slots   _old_tmpnam, fclose, fflush, fopen
        Slots   freopen, setbuf, setvbuf, printf
        Slots   fprintf, sprintf, scanf, fscanf
        Slots   sscanf, vprintf, vfprintf, vsprintf
        Slots   _vprintf, fgetc, fgets, fputc
        Slots   fputs, __filbuf, getc, getchar
        Slots   gets, __flsbuf, putc, putchar
        Slots   puts, ungetc, fread, fwrite
        Slots   fgetpos, fseek, fsetpos, ftell
        Slots   rewind, clearerr, feof, ferror
        Slots   perror, __ignore_signal_handler, __error_signal_marker, __default_signal_handler
        Slots   signal, raise, setjmp, longjmp
        Slots   acos, asin, atan, atan2
        Slots   cos, sin, tan, cosh
        Slots   sinh, tanh, exp, frexp
        Slots   ldexp, log, log10, modf
        Slots   pow, sqrt, ceil, fabs
        Slots   floor, fmod, setlocale, isalnum
        Slots   isalpha, iscntrl, isdigit, isgraph
        Slots   islower, isprint, ispunct, isspace
        Slots   isupper, isxdigit, tolower, toupper
        Slots   __assert, _memcpy, _memset, localeconv
        Slots   mblen, mbtowc, wctomb, mbstowcs
        Slots   wcstombs, strxfrm, strcoll, _clib_finalisemodule
        Slots   _clib_version, _clib_finalise, tmpnam, _swi
        Slots   _swix
slots_end
