# Read by scripts/fuzz after the Makefile. A target gets its own readers built with coverage and the
# sanitizers, and whatever else it needs from the ordinary library.

FUZZ := $(BUILD)/fuzz
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

JSON := scene/json% scene/syntax.c scene/spelling.c scene/text.c
READS_elf := bench/arm/executable.c bench/arm/address_space.c
READS_profile := $(JSON) $(addprefix bench/arm/,profile.c core.c caches.c predictor.c)
READS_npy := media/npy.c scene/start.c $(addprefix compare/,traces.c difference.c gaps.c)
READS_csv := media/%_table.c scene/gamma_table.c scene/recording.c scene/slug.c trials/stimuli.c \
    study/verify_tables.c
READS_sidecar := scene/% trials/stimuli.c $(addprefix compare/,comparison.c pairing.c) \
    $(addprefix study/,sidecar.c standing.c %store.c truth_record.c verify%)
READS_scene := scene/% sim/% media/encoding.c $(addprefix render/,camera.c display.c head.c)
READS_world := sim/% snapshot/%

$(addprefix $(FUZZ)/,profile sidecar scene world): $(FUZZ)/tests/fuzz/json_mutator.o
$(addprefix $(FUZZ)/,sidecar scene world): $(FUZZ)/tests/fuzz/no_worlds.o
$(addprefix $(FUZZ)/,sidecar scene world): \
    LDFLAGS += -Wl,--wrap=world_create,--wrap=world_create_for_events,--wrap=world_check

readers = $(patsubst %.c,$(FUZZ)/%.o,$(filter $(addprefix src/,$1),$(filter-out %.wide.c,$(SOURCES))))

.SECONDEXPANSION:
$(addprefix $(FUZZ)/,elf profile npy csv sidecar scene world): $(FUZZ)/%: $(FUZZ)/tests/fuzz/%.o \
        $(FUZZ)/tests/fuzz/fuzz.o $$(call readers,$$(READS_$$*)) $(BUILD)/libwavetank.a
	clang $(FUZZ_FLAGS) -fsanitize=fuzzer $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARIES) -o $@

$(FUZZ)/%.o: %.c
	@mkdir -p $(@D)
	@clang $(PORTABLE) $(FEATURES) $(INCLUDES) -Itests $(FUZZ_FLAGS) \
	    $(if $(filter src/%,$<),-fsanitize=fuzzer-no-link) -MMD -MP -c $< -o $@

-include $(shell find $(FUZZ) -name '*.d' 2>/dev/null)
