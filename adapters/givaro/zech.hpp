// GFqDom: an element is its logarithm to a generator that Givaro finds for the field's modulus.
#include <givaro/gfq.h>

#include <optional>
#include <vector>

using Field = Givaro::GFqDom<int32_t>;
struct fqb_ctx {
  std::optional<Field> field;
  uint32_t coefficients, radix;  // An element's integer has that many digits, one in each word.
};

#include "scalar.hpp"

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  bool binary = field->kind == FQB_BINARY;
  std::vector<int32_t> modulus(field->degree + 1, 1);
  for (size_t i = 0; i < field->degree; i++)
    modulus[i] = binary ? field->modulus[0] >> i & 1 : field->modulus[i];
  ctx->field.emplace(uint32_t(field->prime[0]), field->degree, modulus);
  ctx->coefficients = field->coefficients;
  ctx->radix = binary ? 1 << field->degree : field->prime[0];
}
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  uint32_t integer = 0;
  for (size_t i = ctx->coefficients; i--;)
    integer = integer * ctx->radix + reinterpret_cast<const uint64_t *>(bytes)[i];
  *r = ctx->field->padic2zech(integer);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  uint32_t integer = ctx->field->zech2padic(*a);
  for (size_t i = 0; integer; i++, integer /= ctx->radix)
    reinterpret_cast<uint64_t *>(bytes)[i] = integer % ctx->radix;
}
