// Rank 0 sends two halves, and counts them in a flag. Rank 1 uses both, so with `fault` 1 it has not waited long enough.
#include "comm.h"

struct Message {
  int32_t spare, halves, rest[6];
};
using Lanes = int32_t __attribute__((vector_size(8)));

#define RECEIVER(name, read)                                                               \
  inline int32_t read_##name(GM_ADDR flag) { read }                                        \
  KERNEL(name) {                                                                           \
    if (rank == 0) {                                                                       \
      copy(output, input, size);                                                           \
      for (uint32_t half = 0; half < 2; ++half) {                                          \
        copy(at(works, 1) + half * size / 2, input + half * size / 2, size / 2);           \
        held(SENT + 4) = half + 1;                                                         \
        raise(at(peers, 1), 7);                                                            \
      }                                                                                    \
      return 0;                                                                            \
    }                                                                                      \
    while (read_##name(flags) < 2 - int32_t(fault == 1) + int32_t(fault == 2)) {}          \
    copy(output, work, size);                                                              \
    return 0;                                                                              \
  }

RECEIVER(struct_copy, fetch(SEEN, flag, SLOT); Message message; __builtin_memcpy(&message, local(SEEN), SLOT);
         return message.halves;)
RECEIVER(global_struct_copy, dcci(flag, 0, 2); Message message; __builtin_memcpy(&message, flag, SLOT);
         return message.halves;)
RECEIVER(vector_load, fetch(SEEN, flag, SLOT); const Lanes lanes = held<Lanes>(SEEN); return lanes[1];)
RECEIVER(short_copy, fetch(SEEN + SLOT, flag, SLOT); int16_t tag; __builtin_memcpy(&tag, local(SEEN + SLOT + 4), 2);
         return tag;)
RECEIVER(byte_by_byte, fetch(SEEN, flag, SLOT); return held<uint8_t>(SEEN + 5) << 8 | held<uint8_t>(SEEN + 4);)
RECEIVER(wide_load, fetch(SEEN, flag, SLOT); return held<uint64_t>(SEEN + 4) & 0xFF;)
RECEIVER(local_move, fetch(SEEN, flag, SLOT); copy_ubuf_to_ubuf(local(SPARE), local(SEEN), 0, 1, 1, 0, 0); drain();
         return held(SPARE + 4);)

// Nothing ever clears this flag.
KERNEL(undefined_flag) {
  if (rank == 0) {
    copy(output, input, size);
    copy(at(works, 1), input, size);
    raise(at(works, 1) + size, 1);
  } else {
    while (peek(work + size) != 1) {}
    copy(output, work, size);
  }
  return 0;
}

KERNEL(resend) {
  do raise(at(peers, 1 - rank), 1);
  while (peek(flags) != 1 + fault);
  return 0;
}

// The gaps are never set. They matter only where there are several bursts.
KERNEL(unset_gaps) {
  fetch(SPARE, work, SLOT);
  copy_gm_to_ubuf(local(0), input, 0, 1 + fault, size / 32, held<uint16_t>(SPARE), held<uint16_t>(SPARE + 2));
  put(output, 0, size);
  return 0;
}

// A length lies in the flag's slot. It is revised twice before the flag rises, and is loaded before the flag is.
KERNEL(length_beside_flag) {
  if (rank == 0) {
    copy(output, input, size);
    copy(at(works, 1), input, size);
    for (uint32_t word = 0; word < 4; ++word)
      st_dev(word < 2 ? 32 * (word + 1) : word == 2 ? size : 1, (__gm__ uint32_t*)at(peers, 1) + word / 3, 0);
    return 0;
  }
  int32_t length;
  do {
    fetch(SEEN, flags, SLOT);
    length = held(SEEN);
  } while (!held(SEEN + 4));
  copy(output, work, length);
  return 0;
}

KERNEL(many_copies) {
  for (uint32_t done = 0; done < fault; ++done) copy(output, input, size);
  return 0;
}

// Both ranks copy a part while they wait, and then reuse its buffer. Only a failed test of the flag drains the pipes.
inline int32_t glance(GM_ADDR flag) {
  copy_gm_to_ubuf(local(SEEN), flag, 0, 1, 1, 0, 0);
  set_flag(PIPE_MTE2, PIPE_S, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_S, EVENT_ID0);
  return held(SEEN);
}

KERNEL(drain_between_tests) {
  const uint32_t other = 1 - rank;
  raise(at(peers, other), 1);
  fetch(0, input, size);
  copy_ubuf_to_gm(output + rank * size, local(0), 0, 1, size / 32, 0, 0);
  while (glance(flags) != 1) drain();
  if (!fault) drain();
  copy(output + other * size, at(inputs, other), size);
  raise(at(peers, other) + SLOT, 1);
  reach(flags + SLOT, 1);
  return 0;
}

// The second flag is never tested without a drain before it, whichever pass finds it.
KERNEL(drain_before_second_flag) {
  const uint32_t other = 1 - rank;
  raise(at(peers, other) + SLOT, 1);
  for (int32_t step = 1; step <= 4; ++step) raise(at(peers, other), step);
  fetch(0, input, size);
  copy_ubuf_to_gm(output + rank * size, local(0), 0, 1, size / 32, 0, 0);
  for (bool first = false, second = false; !first || !second;) {
    if (!first) first = glance(flags) == 4;
    if (!second) {
      if (!fault) drain();
      second = glance(flags + SLOT) == 1;
    }
  }
  copy(output + other * size, at(inputs, other), size);
  raise(at(peers, other) + 2 * SLOT, 1);
  reach(flags + 2 * SLOT, 1);
  return 0;
}

// Rank 1 searches a table that rank 0 fills in. With `fault` it does not wait until that is done, and may miss.
KERNEL(table_search) {
  if (rank == 0) {
    raise(at(peers, 1) + 2 * SLOT, 1);
    raise(at(peers, 1) + 8 * SLOT, 1);
    return 0;
  }
  if (!fault) reach(flags + 8 * SLOT, 1);
  uint32_t entry = 0;
  while (entry < 2 * ranks && peek(flags + entry * SLOT) != 1) ++entry;
  if (entry != 2) __builtin_trap();
  return entry;
}
