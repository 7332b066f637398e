; Adds up one number from each way in which a case can pass one.
%Block = type { i8, ptr addrspace(1) }

define i64 @total(ptr byval(%Block) %block, ptr %copy, [2 x i64] %pair, ptr addrspace(1) %table, float %real) {
  %byte = load i8, ptr %block
  %a = zext i8 %byte to i64
  %field = getelementptr %Block, ptr %block, i32 0, i32 1
  %numbers = load ptr addrspace(1), ptr %field
  %b = load i64, ptr addrspace(1) %numbers
  %slot = getelementptr i64, ptr addrspace(1) %table, i64 1
  %second = load ptr addrspace(1), ptr addrspace(1) %slot
  %c = load i64, ptr addrspace(1) %second
  %d = load i64, ptr %copy
  %e = extractvalue [2 x i64] %pair, 1
  %f = fptoui float %real to i64
  %ab = add i64 %a, %b
  %cd = add i64 %c, %d
  %ef = add i64 %e, %f
  %abcd = add i64 %ab, %cd
  %sum = add i64 %abcd, %ef
  ret i64 %sum
}
