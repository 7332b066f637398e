// Single and double precision, comparisons and conversions.
typedef unsigned long long u64;

u64 kernel(u64 rounds) {
  float scale = 1.5f;
  double sum = 0;
  for (u64 round = 0; round < rounds; ++round) {
    const float sample = (float)(int)(round & 255) - 100.0f;
    scale = scale > 1000.0f ? scale / 7.0f : scale * 1.25f;
    sum += sample * scale;
  }
  return (u64)(long long)sum;
}
