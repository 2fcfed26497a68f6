/* inlined.elf is made as loops.elf is. */
__asm__(".arch armv2");
#define INLINE static inline __attribute__((always_inline))

int total;

void add(int n) { total += n; }

INLINE void add_twice(int n)
{
    add(n);
    add(n);
}

INLINE int next(int n)
{
    int after = n + 1;
    add_twice(after);
    return after;
}

void _start(void)
{
    int count = 1;
    count += next(count);
    count += next(count);
    total = count;
    for (;;) total++;
}
