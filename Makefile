# make            build/wavetank
# make units      the C test programs
# make install, uninstall, deb: see scripts/package/targets.mk
# SANITIZE=1      ASan and UBSan, in build/sanitize;  STRICT=1  warnings are errors

BUILD ?= $(if $(SANITIZE),build/sanitize,build)
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

GL_PACKAGES := $(foreach name,osmesa egl,$(shell $(PKG_CONFIG) --exists $(name) && echo $(name)))
PACKAGES := libavutil libswscale libpng libisal libcjson cairo freetype2 lcms2

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla -Wundef \
    -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wcast-qual -Wwrite-strings \
    $(if $(STRICT),-Werror)
# Fused multiply-adds would give each instruction set its own rounding.
PORTABLE := -std=c11 -ffp-contract=off -fno-math-errno -D_GNU_SOURCE -Isrc
FEATURES := $(if $(filter osmesa,$(GL_PACKAGES)),-DHAVE_OSMESA) $(if $(filter egl,$(GL_PACKAGES)),-DHAVE_EGL)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
INCLUDES := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) libavformat libavcodec x264))
COMPILE = $(PORTABLE) $(FEATURES) $(INCLUDES) $(WARNINGS) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS)
LIBRARIES := $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lm -pthread

# A file named *.wide.c is built once for each instruction set; see src/math/wide.h.
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
ISAS_x86_64 := sse2 avx2 avx512
ISAS_aarch64 := neon
ISAS := scalar $(ISAS_$(MACHINE))
ISA_FLAGS_scalar := -DWIDE_ISA=scalar -DWIDE_LANES=1 -fno-tree-vectorize -fno-tree-slp-vectorize
ISA_FLAGS_sse2 := -DWIDE_ISA=sse2 -DWIDE_LANES=4
ISA_FLAGS_avx2 := -DWIDE_ISA=avx2 -DWIDE_LANES=8 -mavx2
ISA_FLAGS_avx512 := -DWIDE_ISA=avx512 -DWIDE_LANES=16 -mavx512f -mavx512bw -mavx512dq -mavx512vl
ISA_FLAGS_neon := -DWIDE_ISA=neon -DWIDE_LANES=4

SOURCES := $(sort $(shell find src -name '*.c'))
EMBEDDED := $(sort $(shell find configs scenes src/render/shaders src/study/page -type f))
UNITS := $(patsubst %.c,$(BUILD)/%,$(shell find tests -name 'test_*.c'))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

# $(call objects,SOURCES)
objects = $(patsubst %.c,$(BUILD)/%.o,$(filter-out %.wide.c,$1)) \
    $(foreach isa,$(ISAS),$(patsubst %.wide.c,$(BUILD)/%.$(isa).o,$(filter %.wide.c,$1)))

.PHONY: all units clean flags FORCE
.DELETE_ON_ERROR:
.SECONDARY:
all: $(BUILD)/wavetank
units: $(UNITS)

-include $(wildcard src/*/build.mk)
include scripts/package/targets.mk

$(BUILD)/wavetank: $(BUILD)/src/cli/main.o $(BUILD)/libwavetank.a
	$(CC) $(SANITIZERS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/libwavetank.a: $(call objects,$(filter-out src/cli/main.c,$(SOURCES))) $(BUILD)/embedded.o
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/tests/%.o $(TEST_SUPPORT) $(BUILD)/libwavetank.a
	$(CC) $(SANITIZERS) $(LDFLAGS) $^ $(LIBRARIES) -lcmocka -o $@
$(BUILD)/tests/%.o: WARNINGS := -Wall -Itests

# Under the sanitizers these would take most of a test. One holds only xxHash's own loops, and the other
# paints two fixed pictures from no input.
$(BUILD)/src/base/hash.o $(BUILD)/src/render/patterns.o: SANITIZERS :=
$(BUILD)/src/render/patterns.o: override CFLAGS += -O2
# The default solver lives in this one, whose checks run up to three times as fast when optimised.
$(BUILD)/src/sim/surface/stencil.%.o: override CFLAGS += $(if $(SANITIZE),-O2)
# Kernels are checked one lane wide and at their widest; four lanes add only time.
$(BUILD)/%.sse2.o: SANITIZERS :=
# UNRUN names an instruction set that this build will never run, so it need only compile.
$(BUILD)/%.$(UNRUN).o: SANITIZERS :=
$(BUILD)/%.$(UNRUN).o: override CFLAGS += -O0

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo "$(CC) $<"
	@$(CC) $(COMPILE) -MMD -MP -c $< -o $@

define wide_rule
$(BUILD)/%.$1.o: %.wide.c
	@mkdir -p $$(@D)
	@echo "$$(CC) $$< ($1)"
	@$$(CC) $$(COMPILE) $$(ISA_FLAGS_$1) -MMD -MP -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call wide_rule,$(isa))))

# The list is rewritten only when it changes, so that removing a file rebuilds too.
$(BUILD)/embedded.c: FORCE
	@mkdir -p $(@D)
	@scripts/embed $(EMBEDDED) > $@.new && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }
$(BUILD)/embedded.o: $(BUILD)/embedded.c $(EMBEDDED)
	@$(CC) $(PORTABLE) -c $< -o $@

# What clang-tidy compiles with.
flags:
	@echo $(PORTABLE) $(FEATURES) $(INCLUDES) -Itests $(ISA_FLAGS_$(word 2,$(ISAS) scalar))

clean:
	rm -rf build

-include $(shell find $(BUILD)/src $(BUILD)/tests -name '*.d' 2>/dev/null)
