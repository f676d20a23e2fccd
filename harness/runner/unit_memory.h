/* FQB_NEW(type, count): zeroed or default-constructed objects that are never freed. */
#ifndef FQB_NEW
#ifdef __cplusplus
#define FQB_NEW(type, count) (new type[count]())
#else
static void *fqb_allocate(size_t size) {
  uintptr_t block = (uintptr_t)__builtin_calloc(1, size + 128);
  if (!block) __builtin_abort();
  return (void *)((block + 127) & ~(uintptr_t)127);
}
#define FQB_NEW(type, count) ((type *)fqb_allocate(sizeof(type) * (count)))
#endif
#endif
