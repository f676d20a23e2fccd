/* Runs a program under qemu-user with no C library, as bare-metal compilers come without one. */
#include <string.h>

void *memcpy(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
  return to;
}

void *memmove(void *to, const void *from, size_t size) {
  if (to <= from) return memcpy(to, from, size);
  while (size--) ((volatile char *)to)[size] = ((const char *)from)[size];
  return to;
}

void *memset(void *to, int byte, size_t size) {
  for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = (char)byte;
  return to;
}

#ifdef __arm__ /* What clang calls there. */
#define ALIGNED_TO(n)                                                                          \
  void __aeabi_memcpy##n(void *to, const void *from, size_t size) { memcpy(to, from, size); }  \
  void __aeabi_memmove##n(void *to, const void *from, size_t size) { memcpy(to, from, size); } \
  void __aeabi_memclr##n(void *to, size_t size) { memset(to, 0, size); }
ALIGNED_TO()
ALIGNED_TO(4)
ALIGNED_TO(8)
#endif

/* The instruction, its registers (number, three arguments, result), and Linux's numbers. */
#if defined(__x86_64__)
#define CALL WITH("syscall", "rax", "rdi", "rsi", "rdx", "rax", "rcx", "r11", "memory")
enum { READ = 0, WRITE = 1, EXIT = 60 };
#elif defined(__i386__)
#define CALL WITH("int $0x80", "eax", "ebx", "ecx", "edx", "eax", "memory")
enum { READ = 3, WRITE = 4, EXIT = 1 };
#elif defined(__aarch64__)
#define CALL WITH("svc 0", "x8", "x0", "x1", "x2", "x0", "memory")
enum { READ = 63, WRITE = 64, EXIT = 93 };
#elif defined(__arm__)
#define CALL WITH("svc 0", "r7", "r0", "r1", "r2", "r0", "memory")
enum { READ = 3, WRITE = 4, EXIT = 1 };
#elif defined(__riscv)
#define CALL WITH("ecall", "a7", "a0", "a1", "a2", "a0", "memory")
enum { READ = 63, WRITE = 64, EXIT = 93 };
#elif defined(__mips__)
#define CALL WITH("syscall", "$2", "$4", "$5", "$6", "$2", "$7", "memory")
enum { READ = 4003, WRITE = 4004, EXIT = 4001 };
#endif

#define WITH(instruction, n, x, y, z, result, ...)                                                 \
  register long r0 __asm__(n) = number, r1 __asm__(x) = file, r2 __asm__(y) = (long)data;          \
  register long r3 __asm__(z) = (long)size, answer __asm__(result);                                \
  __asm__ volatile(instruction : "=r"(answer) : "r"(r0), "r"(r1), "r"(r2), "r"(r3) : __VA_ARGS__); \
  return answer

static long system_call(long number, long file, const void *data, size_t size) { CALL; }

int take(void *data, size_t size) { return system_call(READ, 0, data, size) == (long)size; }
void give(const void *data, size_t size) { system_call(WRITE, 1, data, size); }

void serve(void);

#if defined(__x86_64__) || defined(__i386__)
__attribute__((force_align_arg_pointer))
#endif
void start(void) {
  serve();
  system_call(EXIT, 0, NULL, 0);
}
