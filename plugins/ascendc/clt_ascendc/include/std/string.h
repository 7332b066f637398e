#pragma once

#include <stddef.h>

template <class To, class From> inline To *memcpy(To *to, From *from, size_t bytes) {
  __builtin_memcpy(to, from, bytes);
  return to;
}
template <class To> inline To *memset(To *to, int byte, size_t bytes) {
  __builtin_memset(to, byte, bytes);
  return to;
}
