#pragma once

typedef unsigned long size_t;
typedef long ptrdiff_t;

#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)
