// Kernels define one-letter macros for their sizes, and these headers have template parameters of such names. So the
// macros are hidden from here until ASCENDC_RESTORE_MACROS. This file is read more than once.
#define ASCENDC_PRAGMA(text) _Pragma(#text)
#define ASCENDC_LETTERS(each)                                                                             \
  each(A) each(B) each(C) each(D) each(E) each(F) each(G) each(H) each(I) each(J) each(K) each(L) each(M) \
  each(N) each(O) each(P) each(Q) each(R) each(S) each(T) each(U) each(V) each(W) each(X) each(Y) each(Z)
#define ASCENDC_PUSH(name) ASCENDC_PRAGMA(push_macro(#name))
#define ASCENDC_POP(name) ASCENDC_PRAGMA(pop_macro(#name))
#define ASCENDC_RESTORE_MACROS ASCENDC_LETTERS(ASCENDC_POP)

ASCENDC_LETTERS(ASCENDC_PUSH)
#undef A
#undef B
#undef C
#undef D
#undef E
#undef F
#undef G
#undef H
#undef I
#undef J
#undef K
#undef L
#undef M
#undef N
#undef O
#undef P
#undef Q
#undef R
#undef S
#undef T
#undef U
#undef V
#undef W
#undef X
#undef Y
#undef Z
