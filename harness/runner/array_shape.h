/* What fqb_unit_open takes as the constants of an array task. fqbench/arrays/calls.py writes it. */
#ifndef FQB_ARRAY_SHAPE_H
#define FQB_ARRAY_SHAPE_H

typedef struct {
  uint64_t kind, n;
  uint64_t a, b, s, c; /* the elements of each */
} fqb_shape;

/* These follow it, each of an element's length. The last is the integer q - 2. */
enum { FQB_AT_ROOT, FQB_AT_INVERSE_ROOT, FQB_AT_INVERSE_N, FQB_AT_ONE, FQB_AT_FERMAT };

#endif
