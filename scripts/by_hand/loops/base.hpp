// What the hand-written loops share. Each computes x = x op y, y = y op x, PASSES times.
#include <cstring>

#define EACH_PASS for (int pass = 0; pass < PASSES; pass++)

struct Base {
  size_t words;
  explicit Base(const fqb_field &field) : words(field.words) {}
  template <class Element>
  void assign(Element &r, const Element &a) {
    r = a;
  }
};

// For elements that are one word, as it travels.
template <class Word>
struct OneWord : Base {
  using Element = Word;
  using Base::Base;
  void read(Element &r, const uint64_t *from) { r = *from; }
  void write(uint64_t *to, const Element &a) { *to = a; }
};

static uint64_t coefficient(const fqb_field &field, const uint64_t *words, size_t i) {
  return field.kind == FQB_BINARY ? words[i / 64] >> i % 64 & 1 : words[i];
}
