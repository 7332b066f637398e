// What CLT does not implement still compiles. A kernel that reaches it stops there, and the report names it.
#pragma once

// A statement: the call of a function that has this text as its name, and no body.
#define ASCENDC_UNSUPPORTED(text) ::AscendC::Detail::Unsupported("" text)

namespace AscendC::Detail {
// `clt compile` turns each call of this into a call of a function that is named after the text.
[[noreturn]] void Unsupported(const char *) noexcept __asm__("ascendc.unsupported") __attribute__((nomerge));

// Takes any argument, by a conversion that every real overload beats.
struct AnyArgument {
  template <class... Values> __attribute__((always_inline, nodebug)) AnyArgument(const Values &...) {}
};
struct AnyResult {
  template <class T> operator T() const { __builtin_unreachable(); }
};
}  // namespace AscendC::Detail

#define ASCENDC_ANY_4 \
  ::AscendC::Detail::AnyArgument = {}, ::AscendC::Detail::AnyArgument = {}, ::AscendC::Detail::AnyArgument = {}, \
  ::AscendC::Detail::AnyArgument = {}
#define ASCENDC_MISSING_FORM(Result, name, ...)                                                            \
  template <__VA_ARGS__> inline __attribute__((always_inline, nodebug)) Result name(                       \
      ASCENDC_ANY_4, ASCENDC_ANY_4, ASCENDC_ANY_4, ASCENDC_ANY_4) {                                        \
    ASCENDC_UNSUPPORTED(#name);                                                                            \
  }

// A function that takes anything. C++ has no template parameter for "a type or a value", so each order is spelt out.
#define ASCENDC_MISSING_AS(Result, name)                              \
  ASCENDC_MISSING_FORM(Result, name, class...)                        \
  ASCENDC_MISSING_FORM(Result, name, auto, auto...)                   \
  ASCENDC_MISSING_FORM(Result, name, auto, class, class...)           \
  ASCENDC_MISSING_FORM(Result, name, class, auto, auto...)            \
  ASCENDC_MISSING_FORM(Result, name, class, auto, class, class...)    \
  ASCENDC_MISSING_FORM(Result, name, class, class, auto, auto...)     \
  ASCENDC_MISSING_FORM(Result, name, class, class, class, auto, auto...)
#define ASCENDC_MISSING(name) ASCENDC_MISSING_AS(::AscendC::Detail::AnyResult, name)
