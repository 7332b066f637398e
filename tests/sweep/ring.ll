; Every block copies its own part of its rank's input to one place on the next rank, so two blocks race.
; Mode 1 then waits for a flag that nobody sets, and mode 2 counts for ever.
declare void @llvm.hivm.MOV.OUT.TO.UB.v220(ptr addrspace(6), ptr addrspace(1), i64)
declare void @llvm.hivm.MOV.UB.TO.OUT.v220.1(ptr addrspace(1), ptr addrspace(6), i64)
declare void @llvm.hivm.BARRIER(i64)
declare i64 @llvm.hivm.GET.BLOCK.IDX()

define i64 @ring(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %flag, i64 %bytes, i64 %mode) {
entry:
  %length = shl i64 %bytes, 11
  %descriptor = or i64 %length, 16
  %block = call i64 @llvm.hivm.GET.BLOCK.IDX()
  %offset = mul i64 %block, %bytes
  %part = getelementptr i8, ptr addrspace(1) %input, i64 %offset
  call void @llvm.hivm.MOV.OUT.TO.UB.v220(ptr addrspace(6) null, ptr addrspace(1) %part, i64 %descriptor)
  call void @llvm.hivm.BARRIER(i64 6)
  call void @llvm.hivm.MOV.UB.TO.OUT.v220.1(ptr addrspace(1) %output, ptr addrspace(6) null, i64 %descriptor)
  call void @llvm.hivm.BARRIER(i64 6)
  switch i64 %mode, label %done [i64 1, label %wait
                                 i64 2, label %count]
wait:
  call void @llvm.hivm.MOV.OUT.TO.UB.v220(ptr addrspace(6) null, ptr addrspace(1) %flag, i64 65552)
  call void @llvm.hivm.BARRIER(i64 6)
  %seen = load volatile i32, ptr addrspace(6) null
  %clear = icmp eq i32 %seen, 0
  br i1 %clear, label %wait, label %done
count:
  %number = phi i64 [0, %entry], [%next, %count]
  %next = add i64 %number, 1
  %wrapped = icmp eq i64 %next, 0
  br i1 %wrapped, label %done, label %count
done:
  ret i64 0
}
