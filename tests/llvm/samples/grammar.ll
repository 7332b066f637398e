; Every instruction and every kind of constant, in the awkward forms that a printer can choose.
target datalayout = "e-p3:32:32-i64:64-i128:128-v96:128-n32:64"
target triple = "aarch64-none-elf"

%packed = type <{ i8, i32 }>
%"odd name<1, 2>" = type { %packed, [3 x i16], <3 x float>, ptr addrspace(3) }
%hidden = type opaque

$group = comdat any

@counter = internal thread_local(initialexec) addrspace(3) global i32 -7, section "a;b", align 16
@text = private unnamed_addr constant [9 x i8] c"@unused\\\00"
@record = global %"odd name<1, 2>" { %packed <{ i8 1, i32 2 }>, [3 x i16] [i16 1, i16 undef, i16 -1], <3 x float> splat (float 1.5), ptr addrspace(3) @counter }
@table = constant [2 x ptr] [ptr @"only through the table", ptr getelementptr inbounds inrange(0, 4) (i8, ptr @text, i64 2)]
@distance = global i32 trunc (i64 sub (i64 ptrtoint (ptr @text to i64), i64 ptrtoint (ptr @record to i64)) to i32)
@elsewhere = external global %hidden
@empty = global { {}, [0 x i8] } zeroinitializer
@unused = global ptr @never
@second = alias i8, getelementptr (i8, ptr @text, i64 1)
@other_name = internal alias i32 (i32), ptr @callee
@third_name = internal alias i32 (i32), ptr @other_name

declare i32 @print(ptr, ...)
declare i32 @personality(...)
declare void @llvm.assume(i1)
declare i64 @llvm.read_register.i64(metadata)

define internal void @"only through the table"() {
  ret void
}

define internal void @never() {
  ret void
}

define internal fastcc range(i32 0, 9) i32 @callee(i32 %0) {
  ret i32 1
}

define internal void @by_value(ptr noundef byval(%packed) align 4 "key"="value" %copy, ptr captures(none) dereferenceable(8) %0, ...) {
  %list = alloca ptr
  %next = va_arg ptr %list, i64
  ret void
}

define i64 @everything(i64 %a, float %f, <4 x i32> %v, ptr %p, i1 %c, <vscale x 2 x i64> %s) comdat($group) personality ptr @personality {
entry:
  %add = add nuw nsw i64 %a, -1
  %div = sdiv exact i64 %a, 4
  %or = or disjoint i64 %a, 8
  %fneg = fneg nnan float %f
  %frem = frem fast float %f, 0x3FB99999A0000000
  %less = icmp samesign ult i64 %a, 9
  %lanes = icmp eq <4 x i32> %v, splat (i32 3)
  %scalable = icmp eq <vscale x 2 x i64> %s, zeroinitializer
  %lane = extractelement <vscale x 2 x i64> %s, i32 0
  %always = fcmp nsz true float %f, %f
  %select = select i1 %c, ptr %p, ptr null
  %freeze = freeze i64 poison
  %trunc = trunc nuw i64 %a to i7
  %zext = zext nneg i7 %trunc to i129
  %cast = addrspacecast ptr %p to ptr addrspace(3)
  %extract = extractelement <4 x i32> %v, i64 1
  %insert = insertelement <4 x i32> %v, i32 5, i8 2
  %shuffle = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 3, i32 poison>
  %slot = alloca %"odd name<1, 2>", i64 %a, align 32
  %far = alloca i8, align 1, addrspace(3)
  %field = getelementptr inbounds nuw %"odd name<1, 2>", ptr %slot, i64 0, i32 1, i64 %a
  %many = getelementptr i8, ptr %p, <4 x i32> %v
  %whole = load volatile %"odd name<1, 2>", ptr @record, align 16, !nontemporal !0
  %part = extractvalue %"odd name<1, 2>" %whole, 1, 2
  %changed = insertvalue %"odd name<1, 2>" %whole, i32 9, 0, 1, !note !0
  %acquired = load atomic i32, ptr @distance syncscope("align") acquire, align 4
  store atomic volatile i8 1, ptr @second release, align 1
  store ptr @elsewhere, ptr @empty, align 8
  %old = atomicrmw volatile umax ptr %p, i32 1 seq_cst, align 4
  %swapped = cmpxchg weak ptr %p, i64 0, i64 %a acq_rel monotonic, align 8
  fence syncscope("singlethread") seq_cst
  %printed = tail call i32 (ptr, ...) @print(ptr nonnull @text, double -0.0, i8 signext -128)
  %aliased = call fastcc noundef range(i32 0, 9) i32 @third_name(i32 1)
  call void (ptr, ptr, ...) @by_value(ptr byval(%packed) align 4 "key"="value" %p, ptr @table)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 64) ]
  %register = call i64 @llvm.read_register.i64(metadata !1)
  %asm = call i64 asm sideeffect "mov $0, \22@never\22; 1", "=r,r"(i64 %a)
  call void %select()
  switch i64 %a, label %"5" [
    i64 -1, label %0
    i64 2, label %"a b\0A"
    i64 3, label %0
  ], !note !0

0:
  %"0" = invoke i32 (ptr, ...) @print(ptr null) to label %"5" unwind label %pad

"5":
  callbr void asm "", "!i"() to label %"a b\0A" [label %jump]

jump:
  indirectbr ptr blockaddress(@everything, %"a b\0A"), [label %"a b\0A", label %dead]

"a b\0A":
  %merged = phi i64 [ 1, %entry ], [ %add, %"5" ], [ ptrtoint (ptr @text to i64), %jump ], [ %merged, %"a b\0A" ]
  br i1 %c, label %"a b\0A", label %done, !llvm.loop !2

pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %caught

dead:
  unreachable

done:
  ret i64 %merged
}

define void @funclets() personality ptr @personality {
entry:
  invoke void @"only through the table"() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %clean
handler:
  %pad = catchpad within %switch [ptr null]
  catchret from %pad to label %done
clean:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done:
  ret void
}

!0 = !{i32 1}
!1 = !{!"sp"}
!2 = distinct !{!2, !3, !4}
!3 = !{!"llvm.loop.some_scope"}
!4 = !{!"llvm.loop.unroll.count", i32 4}
