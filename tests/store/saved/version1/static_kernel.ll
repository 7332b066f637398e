source_filename = "<string>"

%pair = type { i8, i64 }

@table = constant { %pair, [2 x i8], ptr } { %pair { i8 1, i64 -1 }, [2 x i8] c"a\00", ptr getelementptr (i8, ptr @table, i64 8) }

; Unknown intrinsic
declare void @llvm.chip.SEND(i64)

define i128 @send(ptr byval(%pair) %pair, i64 %peer) !dbg !3 {
entry:
  %first = load i64, ptr @table, align 8, !dbg !4
  call void @llvm.chip.SEND(i64 %peer), !dbg !4
  br label %done

done:                                             ; preds = %entry
  ret i128 -2
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, isOptimized: false, runtimeVersion: 0, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "send.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "send", scope: null, file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 2, column: 3, scope: !3)
; clt.kernel_text version 1
