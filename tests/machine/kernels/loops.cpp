// Loops whose first passes teach the machine's shortcuts something that a later pass must not rely on.
#include "idioms.h"

__attribute__((noinline)) void chunk(GM_ADDR to, GM_ADDR from, uint64_t through = 0, bool signals = true) {
  fetch(through, from, 32);
  if (signals) set_flag(PIPE_MTE2, PIPE_MTE3, 0);
  wait_flag(PIPE_MTE2, PIPE_MTE3, 0);
  put(to, through, 32);
  set_flag(PIPE_MTE3, PIPE_MTE2, 0);
  wait_flag(PIPE_MTE3, PIPE_MTE2, 0);
}

#define LOOP(name, passes, ...)                                       \
  KERNEL(name) {                                                      \
    _Pragma("nounroll") for (uint32_t pass = 0; pass < passes; ++pass) { \
      GM_ADDR to = output + pass % 8 * 32;                            \
      GM_ADDR from = input + pass % 8 * 32;                           \
      __VA_ARGS__;                                                    \
    }                                                                 \
    set_atomic_none();                                                \
    return 0;                                                         \
  }

LOOP(copies_in_chunks, 8, chunk(to, from))
LOOP(copies_twice, 16, chunk(to, from))
LOOP(switches_atomics_on, 16, if (pass == 12) (set_atomic_s32(), set_atomic_add()); chunk(to, from))
LOOP(loses_an_event, 8, chunk(to, from, 0, pass != 5))
LOOP(runs_off_the_end, 9, chunk(output + pass * 32, from))
LOOP(steps_out_of_line, 8, chunk(to, from, pass == 5 ? 8 : 0))
LOOP(copies_over_a_flag, 8, if (pass == 2) (raise(output + 160, 1), raise(input + 192, 1));
     while (pass == 3 && peek(output + 160) != 1) {} chunk(to, from))

LOOP(queues_every_other_store, 8, {
  if (pass % 2) fetch(pass * 32, from, 32), set_flag(PIPE_MTE2, PIPE_MTE3, 0);
  wait_flag(PIPE_MTE2, PIPE_MTE3, 0);
  put(to, pass * 32, 32);
  if (pass % 2 == 0) fetch(pass * 32, from, 32), set_flag(PIPE_MTE2, PIPE_MTE3, 0);
})
