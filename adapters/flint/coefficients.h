/* Coefficient i of an element or a modulus, in a binary field or an extension of a one-word field.
 */
FQB_INLINE uint64_t get_coefficient(const fqb_field *field, const uint64_t *words, size_t i) {
  return field->kind == FQB_BINARY ? words[i / 64] >> i % 64 & 1 : words[i];
}

/* The words start as zeros. */
FQB_INLINE void put_coefficient(const fqb_field *field, uint64_t *words, size_t i, uint64_t value) {
  if (field->kind == FQB_BINARY)
    words[i / 64] |= value << i % 64;
  else
    words[i] = value;
}
