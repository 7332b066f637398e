// One core's pipes, and what orders their work. Moves are told apart by their offset in the output.
#include "idioms.h"

KERNEL(same_pipe) { put(output, 0, 32), put(output + 32, 0, 32); return 0; }
KERNEL(pipe_barrier_between) { put(output, 0, 32), pipe_barrier(PIPE_MTE3), put(output + 32, 0, 32); return 0; }
KERNEL(other_barrier_between) { put(output, 0, 32), pipe_barrier(PIPE_MTE2), put(output + 32, 0, 32); return 0; }
KERNEL(drained_between) { put(output, 0, 32), drain(), put(output + 32, 0, 32); return 0; }
KERNEL(other_pipe) { put(output, 0, 32), fetch(64, output + 32, 32); return 0; }

KERNEL(event_between) {
  put(output, 0, 32);
  set_flag(PIPE_MTE3, PIPE_MTE2, 1), wait_flag(PIPE_MTE3, PIPE_MTE2, 1);
  fetch(64, output + 32, 32);
  return 0;
}

KERNEL(event_too_early) {
  set_flag(PIPE_MTE3, PIPE_MTE2, 1);
  put(output, 0, 32);
  wait_flag(PIPE_MTE3, PIPE_MTE2, 1);
  fetch(64, output + 32, 32);
  return 0;
}

// Setting an event holds up nothing on its own pipe.
KERNEL(set_between) {
  put(output, 0, 32), set_flag(PIPE_MTE3, PIPE_MTE2, 1), put(output + 32, 0, 32);
  wait_flag(PIPE_MTE3, PIPE_MTE2, 1);
  return 0;
}

// The store is issued first, behind a wait; it must carry the later load's data, in the mode that held at issue.
KERNEL(queued_store) {
  wait_flag(PIPE_MTE2, PIPE_MTE3, 0);
  put(output, 0, 256);
  set_atomic_s32(), set_atomic_add();
  fetch(0, input, 256);
  set_flag(PIPE_MTE2, PIPE_MTE3, 0);
  set_atomic_none();
  return 0;
}

KERNEL(event_never_set) { wait_flag(PIPE_MTE2, PIPE_MTE3, 3), put(output, 0, 32); return 0; }
KERNEL(scalar_store_unordered) { *words(0) = 1, put(output, 0, 32); return 0; }

KERNEL(scalar_store_ordered) {
  *words(0) = 1;
  set_flag(PIPE_S, PIPE_MTE3, 0), wait_flag(PIPE_S, PIPE_MTE3, 0);
  put(output, 0, 32);
  return 0;
}

// The table is loaded, then overwritten by the kernel: its loads can no longer go unrecorded.
KERNEL(rewrites_table) {
  const uint64_t before = *(volatile __gm__ uint64_t*)outputs;
  *(volatile __gm__ uint64_t*)outputs = 5;
  return *(volatile __gm__ uint64_t*)outputs + (before != 0);
}

KERNEL(scalar_copy) {
  for (int word = 0; word < 32; ++word) ((__gm__ uint64_t*)output)[word] = ((__gm__ uint64_t*)input)[word];
  return 0;
}

KERNEL(branches_on_input) { if (peek(input) > 0) put(output, 0, 32); return 0; }
KERNEL(past_local_end) { fetch(192 * 1024 - 32, input, 64); return 0; }
KERNEL(past_region_end) { fetch(0, input + 224, 64); return 0; }

// Allreduces by atomic moves into the peers' outputs: one right, and several wrong.
static void add_everywhere(GM_ADDR input, Table outputs, uint32_t ranks, int times) {
  for (uint32_t peer = 0; peer < ranks; ++peer)
    for (int time = 0; time < times; ++time)
      for (uint32_t half = 0; half < 2; ++half) copy(at(outputs, peer) + 128 * half, input + 128 * half, 128);
  set_atomic_none();
}

static void meet(GM_ADDR flags, Table peers, uint32_t rank, uint32_t ranks, int32_t round) {
  for (uint32_t peer = 0; peer < ranks; ++peer) raise(at(peers, peer) + rank * SLOT, round);
  for (uint32_t peer = 0; peer < ranks; ++peer) while (peek(flags + peer * SLOT) < round) {}
}

#define ALLREDUCE(name, mode, times)                                \
  KERNEL(name) {                                                    \
    for (int lane = 0; lane < 64; ++lane) words(0)[lane] = 0;       \
    drain(), put(output, 0, 256), drain();                          \
    meet(flags, peers, rank, ranks, 2 * launch - 1);                \
    mode;                                                           \
    add_everywhere(input, outputs, ranks, times);                   \
    meet(flags, peers, rank, ranks, 2 * launch);                    \
    return 0;                                                       \
  }

ALLREDUCE(sums, (set_atomic_s32(), set_atomic_add()), 1)
ALLREDUCE(sums_one_twice, (set_atomic_s32(), set_atomic_add()), 1 + (rank == 1))
ALLREDUCE(sums_all_but_one, (set_atomic_s32(), set_atomic_add()), rank != 1)
ALLREDUCE(sums_as_float, (set_atomic_f32(), set_atomic_add()), 1)
ALLREDUCE(takes_maximum, (set_atomic_s32(), set_atomic_max()), 1)
ALLREDUCE(sums_first_launch_only, (set_atomic_s32(), set_atomic_add()), launch == 1)
