// A histogram, a table look-up and an insertion sort, over a stack array and globals.
typedef unsigned long long u64;

static const unsigned char weights[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};
static unsigned histogram[256];

u64 kernel(u64 rounds) {
  unsigned seed = 1, keys[32];
  u64 total = 0;
  for (u64 round = 0; round < rounds; round += 32) {
    for (int i = 0; i < 32; ++i) {
      seed = seed * 1664525u + 1013904223u;
      histogram[seed >> 24] += weights[seed >> 8 & 15];
      unsigned key = histogram[seed >> 16 & 255] ^ seed >> 20;
      int at = i;
      for (; at > 0 && keys[at - 1] > key; --at) keys[at] = keys[at - 1];
      keys[at] = key;
    }
    total = total * 3 + keys[7] + keys[30];
  }
  return total;
}
