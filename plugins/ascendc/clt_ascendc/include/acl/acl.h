// The types of the ACL runtime that headers shared with the host name. Host code itself is not compiled.
#pragma once

#include <stddef.h>
#include <stdint.h>

using aclError = int;
using aclFloat16 = uint16_t;
using aclrtStream = void *;
using aclrtEvent = void *;
using aclrtContext = void *;
using aclrtNotify = void *;
constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_NONE = 0;

enum aclDataType {
  ACL_DT_UNDEFINED = -1,
  ACL_FLOAT, ACL_FLOAT16, ACL_INT8, ACL_INT32, ACL_UINT8,
  ACL_INT16 = 6, ACL_UINT16, ACL_UINT32, ACL_INT64, ACL_UINT64, ACL_DOUBLE, ACL_BOOL,
  ACL_BF16 = 27,
};
