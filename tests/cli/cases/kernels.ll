; Small C220 kernels with one signature. The descriptor 65552 is one burst of 32 bytes.
declare void @llvm.hivm.MOV.OUT.TO.UB.v220(ptr addrspace(6), ptr addrspace(1), i64)
declare void @llvm.hivm.MOV.UB.TO.OUT.v220.1(ptr addrspace(1), ptr addrspace(6), i64)
declare void @llvm.hivm.BARRIER(i64)
declare void @llvm.hivm.TELEPORT()

; Writes the input to the next rank.
define void @send(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  call void @llvm.hivm.MOV.OUT.TO.UB.v220(ptr addrspace(6) null, ptr addrspace(1) %input, i64 65552)
  call void @llvm.hivm.BARRIER(i64 6)
  call void @llvm.hivm.MOV.UB.TO.OUT.v220.1(ptr addrspace(1) %theirs, ptr addrspace(6) null, i64 65552)
  ret void
}

; The same, without the barrier.
define void @race(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  call void @llvm.hivm.MOV.OUT.TO.UB.v220(ptr addrspace(6) null, ptr addrspace(1) %input, i64 65552)
  call void @llvm.hivm.MOV.UB.TO.OUT.v220.1(ptr addrspace(1) %theirs, ptr addrspace(6) null, i64 65552)
  ret void
}

define void @unlisted(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  call void @llvm.hivm.TELEPORT()
  call void @send(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank)
  ret void
}

define void @shared_atomic(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  %old = atomicrmw add ptr addrspace(1) %output, i32 1 monotonic
  ret void
}

define void @unknown_branch(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  %word = load i32, ptr addrspace(1) %output
  %zero = icmp eq i32 %word, 0
  br i1 %zero, label %yes, label %no
yes:
  call void @send(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank)
  br label %no
no:
  ret void
}

define void @unknown_address(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  %offset = load i64, ptr addrspace(1) %output
  %to = getelementptr i8, ptr addrspace(1) %theirs, i64 %offset
  call void @llvm.hivm.MOV.UB.TO.OUT.v220.1(ptr addrspace(1) %to, ptr addrspace(6) null, i64 65552)
  ret void
}

define void @unknown_select(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  %byte = load i8, ptr addrspace(1) %output
  %odd = trunc i8 %byte to i1
  %to = select i1 %odd, ptr addrspace(1) %theirs, ptr addrspace(1) %output
  call void @llvm.hivm.MOV.UB.TO.OUT.v220.1(ptr addrspace(1) %to, ptr addrspace(6) null, i64 65552)
  ret void
}

define void @unknown_length(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  %descriptor = load i64, ptr addrspace(1) %output
  call void @llvm.hivm.MOV.OUT.TO.UB.v220(ptr addrspace(6) null, ptr addrspace(1) %theirs, i64 %descriptor)
  ret void
}

define void @nobodys(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  %to = inttoptr i64 4096 to ptr addrspace(1)
  call void @llvm.hivm.MOV.UB.TO.OUT.v220.1(ptr addrspace(1) %to, ptr addrspace(6) null, i64 65552)
  ret void
}

define void @plain_store(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  store i32 1, ptr addrspace(1) %theirs
  ret void
}

define void @misaligned(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  %odd = inttoptr i64 1 to ptr addrspace(6)
  call void @llvm.hivm.MOV.OUT.TO.UB.v220(ptr addrspace(6) %odd, ptr addrspace(1) %theirs, i64 65552)
  ret void
}

define void @overrun(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  %to = getelementptr i8, ptr addrspace(1) %theirs, i64 1
  call void @llvm.hivm.MOV.UB.TO.OUT.v220.1(ptr addrspace(1) %to, ptr addrspace(6) null, i64 65552)
  ret void
}

define void @recurse(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  call void @recurse(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank)
  ret void
}

define void @count(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
start:
  br label %again
again:
  %n = phi i64 [ 0, %start ], [ %next, %again ]
  %next = add i64 %n, 1
  %done = icmp eq i64 %next, 0
  br i1 %done, label %end, label %again
end:
  ret void
}

define void @spin(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  br label %again
again:
  br label %again
}

define void @send_for_ever(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  br label %again
again:
  call void @send(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank)
  br label %again
}

; Waits for the next rank's output to become nonzero.
define void @wait_in_vain(ptr addrspace(1) %input, ptr addrspace(1) %output, ptr addrspace(1) %theirs, i64 %rank) {
  br label %again
again:
  call void @llvm.hivm.MOV.OUT.TO.UB.v220(ptr addrspace(6) null, ptr addrspace(1) %theirs, i64 65552)
  call void @llvm.hivm.BARRIER(i64 6)
  %flag = load volatile i32, ptr addrspace(6) null
  %clear = icmp eq i32 %flag, 0
  br i1 %clear, label %again, label %end
end:
  ret void
}
