// Hashing, division and data-dependent branches, all in registers.
typedef unsigned long long u64;

u64 kernel(u64 rounds) {
  u64 state = 88172645463325252ull, total = 0;
  for (u64 round = 0; round < rounds; ++round) {
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    int a = (int)(state >> 50) + 1, b = (int)(state & 1023) + 1;
    while (b) {
      int rest = a % b;
      a = b;
      b = rest;
    }
    total = state & 4 ? total * 31 + a : total ^ state / 1000003;
  }
  return total;
}
