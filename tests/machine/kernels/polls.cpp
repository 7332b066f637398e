// Rank 0 raises flags, and each other rank waits for them in one loop, whose later waits may differ from its first.
#include "idioms.h"

#define POLLS(name, signal, ...)                                                    \
  KERNEL(name) {                                                                    \
    _Pragma("nounroll") for (int32_t step = 0; step < 6; ++step) {                  \
      GM_ADDR own = flags + step * SLOT;                                            \
      _Pragma("nounroll") for (uint32_t peer = 1; !rank && peer < ranks; ++peer) {  \
        GM_ADDR all = at(peers, peer);                                              \
        GM_ADDR flag = all + step * SLOT;                                           \
        signal;                                                                     \
      }                                                                             \
      if (!rank) continue;                                                          \
      __VA_ARGS__;                                                                  \
      raise(output, step + 1);                                                      \
    }                                                                               \
    return 0;                                                                       \
  }

__attribute__((noinline)) void await(GM_ADDR flag, int32_t value) {
  while (peek(flag) != value) {}
}

__attribute__((noinline)) void await_by_event(GM_ADDR flag, uint32_t sets, uint32_t takes) {
  do {
    fetch(POLL, flag, SLOT);
    set_flag(PIPE_MTE2, PIPE_S, sets);
    wait_flag(PIPE_MTE2, PIPE_S, takes);
  } while (*words(POLL) != 1);
}

// Unless `first` is POLL, the flag gets as far as the test only in the next pass.
__attribute__((noinline)) void await_through(GM_ADDR flag, uint64_t first, uint64_t tested) {
  do {
    fetch(POLL, flag, SLOT);
    drain();
    copy_ubuf_to_ubuf(local(tested), local(first), 0, 1, 1, 0, 0);
    drain();
    copy_ubuf_to_ubuf(local(POLL + SLOT), local(POLL), 0, 1, 1, 0, 0);
    drain();
  } while (*words(tested) != 1);
}

inline void add(GM_ADDR counter) {
  set_atomic_s32(), set_atomic_add();
  raise(counter, 1);
  set_atomic_none();
}

POLLS(equal, raise(flag, launch * 8 + step), await(own, launch * 8 + step))
POLLS(passes_over_values, (raise(flag, 7), raise(flag, 8), raise(flag, launch)), await(own, launch))
POLLS(at_least, raise(all, launch * 8 + step), while (peek(flags) < int32_t(launch * 8 + step)) {})
POLLS(one_bit, (raise(flag, 1), raise(flag, 2 << launch)), while (!(peek(own) & 2 << launch)) {})
POLLS(later_flags_are_sums, step < 3 ? raise(flag, 2 * launch) : (add(flag), add(flag)), await(own, 2 * launch))
POLLS(one_flag_never_comes, raise(flag, step != 4), await(own, 1))
POLLS(takes_another_event, raise(flag, 1), await_by_event(own, 0, step == 4))
POLLS(takes_a_spare_event, raise(flag, 1), if (step == 4) set_flag(PIPE_MTE2, PIPE_S, 1); await_by_event(own, 0, step == 4))
POLLS(lags_a_pass, raise(flag, 1), fetch(POLL + SLOT, flags + 7 * SLOT, SLOT), drain(),
      await_through(own, step == 4 ? POLL + SLOT : POLL, POLL + 2 * SLOT))
