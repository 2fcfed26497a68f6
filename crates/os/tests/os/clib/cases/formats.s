; The conversions of printf and scanf.

        GET     ../client/client.s

        MACRO
        Scan    $text, $format
        Do      memset, @block, 0, 64
        Int     sscanf, "$text", "$format", @block, @block+8, @block+16
        Words   @block, 6
        MEND

        Enter   cases
        Print   "'%d|%i|%u|%%", -5, &80000000, -1
        Print   "'%5d|%-5d|%05d|%+d|% d", 42, 42, -42, 42, 42
        Print   "'%.3d|%8.3d|%08.3d|%.0d|%-05d|", 7, -7, 7, 0, 7
        Print   "'%+u|% x|%+ d|%+.0d", 7, 7, 7, 0
        Print   "'%x|%X|%#x|%#X|%#x|%#08x", 255, 255, 255, 255, 0, 255
        Print   "'%o|%#o|%#o|%#.0o|%#.4o", 8, 8, 0, 0, 8
        Print   "'%hd|%hu|%hx|%ld|%lx", &18000, &18000, -1, -1, -1
        Print   "'%*d|%-*d|%*d|", 4, 1, 4, 2, -4, 3
        Print   "'%.*d|%.*d|%.*s", 3, 1, -3, 2, 2, 'abc
        Print   "'%c|%3c|%-3c|%03c|%.0c", 65, 66, 67, 68, 69
        Print   "'%s|%6s|%-6s|%.2s|%06s|%.s|", 'abc, 'abc, 'abc, 'abc, 'abc, 'abc
        Print   "'%p|%#p|%12p|%.2p", &8ABC, &8ABC, &8ABC, &8ABC
        Print   "'ab%ncd%hn", @block, @block+4
        Words   @block, 2
        Print   "'%y|%5y|%-5%|%lld|%hhd|%", 1, 2
        Print   "'%f|%e|%g", ~3.14159265, ~3.14159265, ~3.14159265
        Print   "'%f|%e|%g", ~0, ~0, ~0
        Print   "'%f|%E|%G", ~-1e-10, ~-1e-10, ~-1e-10
        Print   "'%f|%e|%g", &80000000, 0, &80000000, 0, &80000000, 0
        Print   "'%.0f|%.0f|%.0f", ~0.5, ~1.5, ~2.5
        Print   "'%.1f|%.2f|%.0e", ~0.25, ~1.005, ~25
        Print   "'%#.0f|%#.0e|%#g", ~3, ~3, ~3
        Print   "'%10.2f|%-10.2f|%010.2f", ~-1.5, ~1.5, ~-1.5
        Print   "'%+.1e|% .1f|%012.1E", ~1e100, ~9.99, ~9.99
        Print   "'%g|%g|%g", ~100000, ~1000000, ~999999.5
        Print   "'%g|%g|%.0g", ~0.0001, ~0.00001234, ~35
        Print   "'%#.3g|%.10g|%#g", ~100, ~0.1, ~0
        Print   "'%.20f|%.20e|%.20g", ~0.1, ~0.1, ~0.1
        Print   "'%.17g|%.18g|%.16e", ~0.3, ~0.3, ~1.7976931348623157e308
        Print   "'%f|%.3f|%.3f", ~1e30, ~0.0005, ~0.00049
        Print   "'%f|%Lf|%lf", ~123456789012345678901234, ~2, ~3
        Print   "'%e|%.30f", ~1e-307, ~0.333333333333333333
        Int     _sprintf, @buffer, "'%d %s", 1, 'x
        Text
        Set     block, 12, 'text
        Set     list, @block
        Int     vsprintf, @buffer, "'%d %s", @list
        Text
        Set     list, @block
        Int     printf, "'%d %g\n", 1, ~2
        Int     _printf, "'%d\n", 3
        Int     fprintf, *stdout, "'%s\n", 'out
        Int     _fprintf, *stderr, "'%s\n", 'err
        Int     vprintf, "'%d %s\n", @list
        Set     list, @block
        Int     vfprintf, *stdout, "'%d %s\n", @list
        Set     list, @block
        Int     _vprintf, *stdout, "'%d %s\n", @list

        Scan    "'12 -34 +5", "'%d%d%d"
        Scan    "'0x1F 017 -9", "'%i %i %i"
        Scan    "'0x1F ff 17", "'%x %X %o"
        Scan    "'-1 -f 8abc", "'%u %x %p"
        Scan    "'+1 8abc -f", "'%u %p %x"
        Scan    "'+f -7", "'%x %o"
        Scan    "'12345", "'%2d%*1d%hd"
        Scan    "'-1 -1", "'%hd %ld"
        Scan    "'99999999999 1", "'%d %d"
        Scan    "'0x 1", "'%x %d"
        Scan    "'- 1", "'%d %d"
        Scan    "'", "'%d"
        Scan    "'   ", "'%d"
        Scan    "'x", "'%d"
        Scan    "'1", "'%d %d"
        Scan    "'1", "'%*d %d"
        Scan    "'", "'a"
        Scan    "'", "'%n"
        Scan    "'1,2", "'%d ,%d%n"
        Scan    "'1 % 2", "'%d %% %d"
        Scan    "'1 %2", "'%d%%%d"
        Scan    "'ab cdefgh", "'%s %3s%c"
        Scan    "' ab", "'%c%2c"
        Scan    "'a", "'%3c"
        Scan    "'abc]-d", "'%[a-c]%[]-]%[^x]"
        Scan    "'a-cb", "'%[a-c]%s"
        Scan    "'xy\nz", "'%[^\n]%*c%1[z]"
        Scan    "'x", "'%[y]"
        Scan    "'1.5 -2.5e1 .25", "'%f %lf %Lg"
        Scan    "'1e 2", "'%f %d"
        Scan    "'1.2345", "'%3f%d"
        Scan    "'.x", "'%f"
        Scan    "'1e99 1e999", "'%e %lE"
        Scan    "'1 2", "'%y %d"
        Leave   0
list    DCD     0
        Finish
