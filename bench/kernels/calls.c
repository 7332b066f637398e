// Small functions that are not inlined: methods on a shared object, a temporary passed by address, and recursion.
typedef unsigned long long u64;
#define CALLED static __attribute__((noinline))

typedef struct { unsigned head, tail; u64 slots[8]; } Queue;
typedef struct { u64 address; unsigned length; } View;

CALLED unsigned wrap(unsigned index) { return index & 7; }
CALLED void push(Queue *queue, u64 value) { queue->slots[wrap(queue->head++)] = value; }
CALLED u64 pop(Queue *queue) { return queue->slots[wrap(queue->tail++)]; }
CALLED void advance(View *view, unsigned by) { view->address += by; view->length -= by; }
CALLED u64 end_of(u64 address, unsigned length) {
  View view = {address, length};
  advance(&view, 5);
  return view.address + view.length;
}
CALLED unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

u64 kernel(u64 rounds) {
  Queue queue;
  queue.head = queue.tail = 0;
  u64 total = 0;
  for (u64 round = 0; round < rounds; ++round) {
    push(&queue, end_of(total, (unsigned)round));
    push(&queue, fibonacci(round & 3));
    total ^= pop(&queue);
    total += pop(&queue);
  }
  return total;
}
