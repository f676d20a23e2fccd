/* Follows a unit of one program. The simulator passes only pointers and `unsigned`, which have 16
 * bits on the AVR, so these functions stand between it and unit.h. */

void fqb_small_open(const fqb_field *field, unsigned program, const uint8_t *constants) {
  fqb_unit_open(field, program, 1, constants);
}

void fqb_small_load(const uint8_t *inputs, const uint8_t *tape) { fqb_unit_load(0, inputs, tape); }

void fqb_small_run(const uint32_t *rounds) {
  static fqb_work work;
  work.epochs = 1;
  work.rounds = *rounds;
  fqb_unit_run(&work);
}

/* Linking from here alone gives the size of the trace's code. */
#ifdef FQB_UNIT_OUTPUTS
void fqb_small_trace(const fqb_work *work) { fqb_unit_run(work); }
#else
void fqb_small_trace(const fqb_work *work) { fqb_program_0(work); }
#endif
