// Many ways to write one wait. In each, rank 0 pushes 256 bytes to rank 1 and raises rank 1's flags.
#include "idioms.h"

constexpr uint32_t BYTES = 256;

static void send(GM_ADDR input, GM_ADDR output, Table outputs, Table peers, int flags = 1) {
  copy(output, input, BYTES);
  copy(at(outputs, 1), input, BYTES);
  for (int flag = 0; flag < flags; ++flag) raise(at(peers, 1) + flag * SLOT, 7, 99);
}

#define RECEIVER(name, count, ...)                        \
  KERNEL(name) {                                          \
    if (rank == 0) {                                      \
      send(input, output, outputs, peers, count);         \
      return 0;                                           \
    }                                                     \
    __VA_ARGS__;                                          \
    return 0;                                             \
  }

__attribute__((noinline)) static bool arrived(GM_ADDR flag) {
  if (peek(flag) == 7) return true;
  drain();
  return false;
}

struct Watcher {
  bool done = false;
  __attribute__((noinline)) void look(GM_ADDR flag) {
    if (peek(flag) == 7) done = true;
  }
};

__attribute__((noinline)) static void peekInto(GM_ADDR flag, int32_t* value) { *value = peek(flag); }

RECEIVER(plain, 1, while (peek(flags) != 7) {})
RECEIVER(primed, 1, int32_t seen = peek(flags); while (seen != 7) seen = peek(flags))
RECEIVER(with_back_off, 1, while (peek(flags) != 7) for (volatile int idle = 0; idle < 3; idle = idle + 1) {})
RECEIVER(in_callee, 1, while (!arrived(flags)) {})
RECEIVER(through_member, 1, Watcher watcher; while (!watcher.done) watcher.look(flags))
RECEIVER(through_stack, 1, int32_t seen = 0; do peekInto(flags, &seen); while (seen < 7))
RECEIVER(with_time_out, 1, for (int tries = 0; tries < 1000000 && peek(flags) != 7; ++tries) {})
RECEIVER(with_spin_count, 1, volatile int spins = 0; while (peek(flags) != 7) spins = spins + 1)
RECEIVER(with_clock, 1, int64_t start = get_sys_cnt(); while (peek(flags) != 7 && get_sys_cnt() - start < 1 << 30) {})
RECEIVER(scalar, 1, do dcci(flags, 0, 2); while (*(volatile __gm__ int32_t*)flags != 7))
RECEIVER(uncached, 1, while (ld_dev((__gm__ uint32_t*)flags, 0) != 7) {})
RECEIVER(both, 2, while (peek(flags) != 7 || peek(flags + SLOT) != 7) {})
RECEIVER(scan, 3, for (bool all = false; !all;) {
  all = true;
  for (int flag = 0; flag < 3 && all; ++flag) all = peek(flags + flag * SLOT) == 7;
})
RECEIVER(scan_and_strike, 3, for (int left = 7; left;) {
  for (int flag = 0; flag < 3; ++flag)
    if (left >> flag & 1 && peek(flags + flag * SLOT) == 7) left &= ~(1 << flag);
})
RECEIVER(one_read_of_all, 3, for (int sum = 0; sum != 21;) {
  fetch(POLL, flags, 3 * SLOT);
  drain();
  sum = words(POLL)[0] + words(POLL)[8] + words(POLL)[16];
})
RECEIVER(through_local_copy, 1, do {
  fetch(POLL, flags, SLOT);
  drain();
  copy_ubuf_to_ubuf(local(POLL + SLOT), local(POLL), 0, 1, 1, 0, 0);
  drain();
} while (*words(POLL + SLOT) != 7))
RECEIVER(primed_in_outer_loop, 2, for (uint32_t flag = 0; flag < ranks; ++flag) {
  int32_t seen = peek(flags + flag * SLOT);
  while (!(seen & 1)) seen = peek(flags + flag * SLOT);
  if (seen & 8) return 1;
})
RECEIVER(through_local_word, 1, do *words(POLL + SLOT) = peek(flags); while (*words(POLL + SLOT) != 7))
RECEIVER(any_two_of_three, 3, for (int sum = 0; sum < 14;) {
  fetch(POLL, flags, 3 * SLOT);
  drain();
  sum = words(POLL)[0] + words(POLL)[8] + words(POLL)[16];
})
RECEIVER(with_heartbeat, 1, while (peek(flags) != 7) raise(flags + 7 * SLOT, 1))
RECEIVER(either, 1, while (peek(flags) != 7 && peek(flags + SLOT) != 7) {})

// Rank 1 raises rank 0's flag, and rank 0 returns the word that travelled with it.
KERNEL(word_beside_flag) {
  if (rank == 1) return raise(at(peers, 0), 7, 99), 0;
  int32_t beside;
  do {
    fetch(POLL, flags, SLOT);
    drain();
    beside = words(POLL)[1];
  } while (*words(POLL) != 7);
  return beside;
}

// Rank 1 writes a count, then the flag. Rank 0 reads the count inside its polling loop, and leaves on either value.
KERNEL(count_behind_flag) {
  if (rank == 1) return raise(at(peers, 0) + SLOT, 42), raise(at(peers, 0), 7), 0;
  for (;;) {
    if (peek(flags) != 7) continue;
    const int32_t count = peek(flags + SLOT);
    if (count != 1) return count;
  }
}

// A length that a peer sent is data: the loop that it bounds is not around its read.
KERNEL(length_from_peer) {
  if (rank == 0) {
    copy(output, input, BYTES);
    raise(flags + SLOT, BYTES / 32);
    raise(at(peers, 1), 1);
    return 0;
  }
  for (uint32_t peer = 0; peer + 1 < ranks; ++peer) {
    while (peek(flags) != 1) {}
    const int32_t pieces = peek(at(peers, peer) + SLOT);
    for (int32_t piece = 0; piece < pieces; ++piece) copy(output + piece * 32, at(outputs, peer) + piece * 32, 32);
  }
  return 0;
}

// Rank 0 publishes how many 32-byte pieces are ready; rank 1 pulls what is new.
static void publish(GM_ADDR input, GM_ADDR output, GM_ADDR flags, int counters) {
  for (int32_t piece = 0; piece < 8; ++piece) {
    copy(output + piece * 32, input + piece * 32, 32);
    for (int counter = 0; counter < counters; ++counter) raise(flags + counter * SLOT, piece + 1);
  }
}

KERNEL(progress) {
  if (rank == 0) return publish(input, output, flags, 1), 0;
  for (int32_t done = 0; done < 8;) {
    const int32_t ready = peek(at(peers, 0));
    if (ready <= done) continue;
    copy(output + done * 32, at(outputs, 0) + done * 32, (ready - done) * 32);
    done = ready;
  }
  return 0;
}

KERNEL(progress_of_two) {
  if (rank == 0) return publish(input, output, flags, 2), 0;
  for (int32_t done = 0; done < 8;) {
    const int32_t first = peek(at(peers, 0)), second = peek(at(peers, 0) + SLOT);
    if (first <= 0 || second <= 0) continue;
    const int32_t ready = first < second ? first : second;
    for (; done < ready; ++done) copy(output + done * 32, at(outputs, 0) + done * 32, 32);
  }
  return 0;
}

KERNEL(step_by_step) {
  if (rank == 0) return publish(input, output, flags, 1), 0;
  for (int32_t piece = 0; piece < 8; ++piece) {
    while (peek(at(peers, 0)) <= piece) {}
    fetch(piece * 32, at(outputs, 0) + piece * 32, 32);
  }
  drain();
  put(output, 0, BYTES);
  return 0;
}

// Nobody raises these flags.
KERNEL(never) { while (peek(flags) != 7) {} return 0; }
KERNEL(never_counting_spins) { volatile int spins = 0; while (peek(flags) != 7) spins = spins + 1; return spins; }
KERNEL(never_reading_clock) { volatile int64_t now; while (peek(flags) != 7) now = get_sys_cnt(); return now; }
KERNEL(never_through_member) { Watcher watcher; while (!watcher.done) watcher.look(flags); return 0; }
KERNEL(never_with_heartbeat) { while (peek(flags) != 7) raise(flags + SLOT, 1); return 0; }
KERNEL(never_sleeping) {
  while (peek(flags) != 7)
    for (const int64_t start = get_sys_cnt(); get_sys_cnt() - start < 20;) {}
  return 0;
}
KERNEL(gives_up_by_count) { int tries = 0; while (tries < 5000 && peek(flags) != 7) ++tries; return tries; }
KERNEL(gives_up_by_hash) { for (uint32_t hash = 1; hash && peek(flags) != 7;) hash = hash * 69069 + 1; return 0; }
KERNEL(gives_up_by_clock) {
  const int64_t start = get_sys_cnt();
  while (peek(flags) != 7)
    if (get_sys_cnt() - start > 50'000'000'000) return 1;
  return 0;
}
KERNEL(wrong_value) {
  if (rank == 0) return raise(at(peers, 1), 5), 0;
  while (peek(flags) != 7) {}
  return 0;
}
KERNEL(endless) { for (volatile int count = 0;; count = count + 1) {} }

// Rank 0 reads a word that rank 1 overwrites, with nothing in between but a wait that does not order the two.
KERNEL(racy_read) {
  if (rank == 1) {
    fetch(0, input, 32);
    words(SEND)[0] = 7;
    drain();
    put(at(peers, 0) + SLOT, SEND, SLOT);
    put(at(peers, 0), SEND, SLOT);
    return 0;
  }
  while (peek(flags) != 7) {}
  return peek(flags + SLOT);
}

// Every rank sets its own byte of one word at rank 0, which waits for the whole word.
KERNEL(byte_each) {
  *words(SEND) = 1;
  drain();
  copy_ubuf_to_gm_align_b8(at(peers, 0) + rank, local(SEND), 0, 1, 1, 0, 0, 0, 0);
  if (rank == 0) while (peek(flags) != 0x01010101) {}
  return 0;
}

// Every rank adds one at rank 0, which waits for them all.
KERNEL(counter) {
  set_atomic_s32();
  set_atomic_add();
  raise(at(peers, 0), 1);
  set_atomic_none();
  if (rank == 0) while (peek(flags) != int32_t(ranks * launch)) {}
  return 0;
}
