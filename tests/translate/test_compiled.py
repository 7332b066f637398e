"""C++ as clang really compiles it, at each level, against the JIT."""

import re

import pytest
from support.evaluation import Jit, compiled, finish, program_of, start

SOURCE = """
using u64 = unsigned long long;
struct Bits { unsigned low : 3; int middle : 9; u64 high : 40; bool flag; };
struct Large { u64 words[9]; char tail[3]; };
struct Shape { virtual u64 area(u64) const { return 0; } };
struct Square : Shape { u64 area(u64 side) const override { return side * side; } };
struct Strip : Shape { u64 width = 3; u64 area(u64 side) const override { return side * width; } };
#define OPAQUE __attribute__((noinline))
OPAQUE Bits pack(u64 a) { Bits bits; bits.low = a; bits.middle = a >> 3; bits.high = a >> 9; return bits; }
OPAQUE Large turn(Large large) { for (int i = 0; i < 4; ++i) large.words[i] ^= large.words[8 - i]; return large; }
OPAQUE u64 measure(const Shape &shape, u64 side) { return shape.area(side); }

extern "C" {
u64 bit_fields(u64 a, u64 b) { Bits x = pack(a), y = pack(b); return x.low + x.middle * y.middle + (x.high ^ y.high); }
u64 structs(u64 a, u64 b) {
  Large large;
  for (int i = 0; i < 9; ++i) large.words[i] = a * i + b;
  Large other = turn(large);
  return other.words[a % 9] - large.words[b % 9];
}
u64 virtuals(u64 a, u64 b) { Square square; Strip strip; return a & 1 ? measure(square, b) : measure(strip, b); }
u64 vectorised(u64 a, u64 b) {
  short values[100];
  int count = 40 + b % 60, most = -40000, sum = 0;
  for (int i = 0; i < count; ++i) values[i] = short(unsigned(a) * i + (b >> 7));
  for (int i = 0; i < count; ++i) sum += values[i] > 0 ? values[i] : 1, most = values[i] > most ? values[i] : most;
  return u64(sum) << 32 ^ most;
}
u64 reals(u64 a, u64 b) {
  float x = a % 1000 / 7.f;
  double y = __builtin_floor((long long)b / 3e15);
  return u64(x * 100) + (x < y ? (long long)-y : int(__builtin_fabs(y)));
}
u64 tables(u64 a, u64 b) {
  const char *text = "collective";
  switch (a % 7) {
    case 0: b += 11; [[fallthrough]]; case 1: b *= 3; break; case 4: return text[b % 10]; case 5: b = ~b;
  }
  unsigned __int128 wide = (unsigned __int128)a * b;
  return u64(wide >> 61) + __builtin_popcountll(a) + __builtin_clzll(b | 1) + __builtin_bswap32(a);
}
}"""
ENTRIES = ["bit_fields", "structs", "virtuals", "vectorised", "reals", "tables"]
INPUTS = [(0, 0), (1, 2**64 - 1), *((3**n % 2**64, 7 ** (n + 9) % 2**64) for n in range(20, 50))]


@pytest.mark.parametrize("level", ["-O0", "-O2", "-Os"])
def test_compiled_code_agrees_with_the_jit(level):
    text = compiled(SOURCE, level)
    program = program_of(text)
    with Jit(re.sub(r'"target-(cpu|features)"="[^"]*"', "", text)) as jit:
        for entry in ENTRIES:
            results = [finish(start(program, *pair, entry=entry)) for pair in INPUTS]
            assert results == [jit(*pair, entry=entry) for pair in INPUTS], entry
