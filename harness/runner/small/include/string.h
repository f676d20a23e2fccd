/* All of the C library that the ARM7 and MIPS32 targets have. runtime.c defines it. */
#ifndef FQB_STRING_H
#define FQB_STRING_H

#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int value, size_t size);
int memcmp(const void *left, const void *right, size_t size);

#endif
