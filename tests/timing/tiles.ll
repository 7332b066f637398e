; Every block copies `tiles` tiles through its local buffer. With `overlap` it only issues the loads, one after another.
declare void @llvm.hivm.MOV.OUT.TO.UB.v220(ptr addrspace(6), ptr addrspace(1), i64)
declare void @llvm.hivm.MOV.UB.TO.OUT.v220.1(ptr addrspace(1), ptr addrspace(6), i64)
declare void @llvm.hivm.BARRIER(i64)

define void @copy(ptr addrspace(1) %from, ptr addrspace(1) %to, i64 %bytes, i64 %tiles, i64 %overlap) {
entry:
  %length = shl i64 %bytes, 11
  %descriptor = or i64 %length, 16
  %only_loads = icmp ne i64 %overlap, 0
  br label %load
load:
  %tile = phi i64 [0, %entry], [%next, %again]
  call void @llvm.hivm.MOV.OUT.TO.UB.v220(ptr addrspace(6) null, ptr addrspace(1) %from, i64 %descriptor)
  br i1 %only_loads, label %again, label %store
store:
  call void @llvm.hivm.BARRIER(i64 6)
  call void @llvm.hivm.MOV.UB.TO.OUT.v220.1(ptr addrspace(1) %to, ptr addrspace(6) null, i64 %descriptor)
  call void @llvm.hivm.BARRIER(i64 6)
  br label %again
again:
  %next = add i64 %tile, 1
  %more = icmp ult i64 %next, %tiles
  br i1 %more, label %load, label %done
done:
  ret void
}
