declare i64 @kestrel.neighbour(i64, i64)
declare void @kestrel.copy.in(ptr addrspace(3), ptr addrspace(1), i64)
declare void @kestrel.copy.out(ptr addrspace(1), ptr addrspace(3), i64)
declare void @kestrel.drain()
declare i64 @kestrel.add(ptr addrspace(1), i64)
declare i64 @kestrel.peek(ptr addrspace(1), i64)

define void @allgather(ptr addrspace(1) %inputs, ptr addrspace(1) %output, ptr addrspace(1) %counters,
                       ptr addrspace(1) %readers, i64 %ranks, i64 %size) #0 {
entry:
  br label %pull

pull:
  %hops = phi i64 [ 0, %entry ], [ %next, %pull ]
  %peer = call i64 @kestrel.neighbour(i64 %ranks, i64 %hops)
  %slot = getelementptr ptr addrspace(1), ptr addrspace(1) %inputs, i64 %peer
  %from = load ptr addrspace(1), ptr addrspace(1) %slot
  %offset = mul i64 %peer, %size
  %to = getelementptr i8, ptr addrspace(1) %output, i64 %offset
  ; A size below 64 KiB is the descriptor of one row.
  call void @kestrel.copy.in(ptr addrspace(3) null, ptr addrspace(1) %from, i64 %size)
  call void @kestrel.drain()
  call void @kestrel.copy.out(ptr addrspace(1) %to, ptr addrspace(3) null, i64 %size)
  call void @kestrel.drain()
  %place = getelementptr ptr addrspace(1), ptr addrspace(1) %counters, i64 %peer
  %counter = load ptr addrspace(1), ptr addrspace(1) %place
  call i64 @kestrel.add(ptr addrspace(1) %counter, i64 1)
  %next = add i64 %hops, 1
  %more = icmp ult i64 %next, %ranks
  br i1 %more, label %pull, label %wait

wait: ; The host may reuse the input once this rank returns, so every reader must have finished.
  %finished = call i64 @kestrel.peek(ptr addrspace(1) %readers, i64 0)
  %all = icmp eq i64 %finished, %ranks
  br i1 %all, label %done, label %wait

done:
  ret void
}

attributes #0 = { "target-cpu"="kestrel" }
