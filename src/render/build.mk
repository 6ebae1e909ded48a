# Mesa finds this in the program before it finds it in LLVM; see llvm_tap.c.
LIBRARIES += -Wl,--undefined=LLVMRunPasses,--export-dynamic-symbol=LLVMRunPasses
