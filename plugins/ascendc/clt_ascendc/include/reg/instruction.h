// Register intrinsics. Each is written as inline assembly, the one way in which clang passes a 256-byte vector as a
// value, and `clt compile` turns that into a call (vector_functions.py). Registers go by reference everywhere else: a
// copy through memory would lose what CLT knows of them.
#pragma once

#define ASCENDC_REG inline __attribute__((always_inline, nodebug))

namespace AscendC::Reg::Inner {
// Up to eight letters of an intrinsic's name. C++17 has no strings as template arguments, so a name is a list of these:
// `Op<"vadd."_w, "s."_w, "z."_w, "v64f32"_w>::To(sum, a, b, mask)` calls `llvm.hivm.vadd.s.z.v64f32`.
using Word = uint64_t;
constexpr Word operator""_w(const char *letters, size_t count) {
  Word word = 0;
  while (count--) word = word << 8 | letters[count];
  return word;
}

template <class T> constexpr bool isRegister = false;

template <class T> ASCENDC_REG auto &Raw(T &operand) {
  if constexpr (isRegister<std::remove_const_t<T>>) return operand.lanes;
  else return operand;
}

// Assembly has a fixed number of operands. No intrinsic takes a double, so those that are left over have that type.
#define ASCENDC_INPUT_TYPES                                                                                   \
  class A = double, class B = double, class C = double, class D = double, class E = double, class F = double, \
        class G = double
#define ASCENDC_INPUTS \
  const A &a = 0, const B &b = 0, const C &c = 0, const D &d = 0, const E &e = 0, const F &f = 0, const G &g = 0
#define ASCENDC_ASSEMBLY(...)                                                                                     \
  __asm__ volatile("ascendc.register"                                                                             \
                   : __VA_ARGS__                                                                                  \
                   : "n"(w0), "n"(w1), "n"(w2), "n"(w3), "n"(w4), "n"(w5), "r"(Raw(a)), "r"(Raw(b)), "r"(Raw(c)), \
                     "r"(Raw(d)), "r"(Raw(e)), "r"(Raw(f)), "r"(Raw(g)))

// The intrinsic that these words spell. Its results come first, and then its operands.
template <Word w0, Word w1 = 0, Word w2 = 0, Word w3 = 0, Word w4 = 0, Word w5 = 0> struct Op {
  template <ASCENDC_INPUT_TYPES> static ASCENDC_REG void Do(ASCENDC_INPUTS) { ASCENDC_ASSEMBLY(); }
  template <class X, ASCENDC_INPUT_TYPES> static ASCENDC_REG void To(X &x, ASCENDC_INPUTS) {
    ASCENDC_ASSEMBLY("=r"(Raw(x)));
  }
  template <class X, class Y, ASCENDC_INPUT_TYPES> static ASCENDC_REG void ToPair(X &x, Y &y, ASCENDC_INPUTS) {
    ASCENDC_ASSEMBLY("=r"(Raw(x)), "=r"(Raw(y)));
  }
  template <class X, class Y, class Z, ASCENDC_INPUT_TYPES>
  static ASCENDC_REG void ToTriple(X &x, Y &y, Z &z, ASCENDC_INPUTS) {
    ASCENDC_ASSEMBLY("=r"(Raw(x)), "=r"(Raw(y)), "=r"(Raw(z)));
  }
};

#undef ASCENDC_ASSEMBLY
#undef ASCENDC_INPUTS
#undef ASCENDC_INPUT_TYPES
}  // namespace AscendC::Reg::Inner
