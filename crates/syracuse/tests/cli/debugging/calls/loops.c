/* loops.elf is made, with gcc-arm-none-eabi 12, by
   arm-none-eabi-gcc -march=armv4 -marm -g -O0 -nostdlib -ffile-prefix-map="$PWD"=. -Wl,-n loops.c -o loops.elf */
__asm__(".arch armv2");
#define TWICE(step) do { step; step; } while (0)

int total;

int twice(int n) { return 2 * n; }

int factorial(int n)
{
    if (n < 2)
        return 1;
    return n * factorial(n - 1);
}

void _start(void)
{
    for (int i = 0; i < 50000; i++) total += i;
    TWICE(total = twice(total));
    total = factorial(3);
    for (;;) total++;
}
