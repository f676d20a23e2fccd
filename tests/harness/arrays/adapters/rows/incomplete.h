/* It has no fqb_arrays_run. */
#define FAULT NONE
#define fqb_arrays_run some_other_name
#include "routines.h"
#undef fqb_arrays_run
