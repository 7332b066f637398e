// A 64-bit hash loop with a table on the stack and a call.
typedef unsigned long long u64;

static __attribute__((noinline)) u64 mix(u64 value) {
  value ^= value >> 33;
  value *= 0xff51afd7ed558ccdull;
  value ^= value >> 33;
  return value * 0xc4ceb9fe1a85ec53ull;
}

u64 kernel(u64 rounds) {
  u64 table[256], state = 0xcbf29ce484222325ull;
  for (int i = 0; i < 256; ++i) table[i] = i * 0x9e3779b97f4a7c15ull;
  for (u64 round = 0; round < rounds; ++round) {
    state = mix(state ^ table[state >> 56]) + round;
    table[round & 255] += state;
  }
  return state;
}
