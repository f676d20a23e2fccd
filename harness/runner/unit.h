/* The interface of a unit: one variant with its compiled traces. It holds one program at a time. */
#ifndef FQB_UNIT_H
#define FQB_UNIT_H

#include "fqb.h"

/* Each epoch takes the next start from the pool, wrapping round, and runs `rounds` rounds on it.
 * With 0 rounds only the harness's own work is left, which is how that is measured. */
typedef struct {
  uint32_t first, epochs, rounds;
  /* A long round passes points at which it can be cut. At each `stride`-th it calls `pause`;
   * with a stride of 0, never. */
  uint32_t stride;
  void (*pause)(void);
} fqb_work;

#ifdef __cplusplus
#define FQB_EXPORT extern "C" __attribute__((visibility("default")))
#elif defined(FQB_STATIC_SLOTS)
#define FQB_EXPORT
#else
#define FQB_EXPORT __attribute__((visibility("default")))
#endif

/* An element takes 8 * coefficients * words bytes for each lane. All bytes are 8-aligned. */

/* Chooses a program and makes room for `starts` starts. The variant is set up again only when
 * `field` is not the pointer of the call before. */
FQB_EXPORT void fqb_unit_open(const fqb_field *field, uint32_t program, uint32_t starts,
                              const uint8_t *constants);
/* The tape must stay valid. */
FQB_EXPORT void fqb_unit_load(uint32_t start, const uint8_t *inputs, const uint8_t *tape);
FQB_EXPORT void fqb_unit_run(const fqb_work *work);
/* Writes the results of the last epoch over zeroed bytes. */
FQB_EXPORT void fqb_unit_store(uint8_t *results);

#endif
