# `make fuzz`. Our own driver shares the objects of `make sanitize`; libFuzzer needs a build of its own.

.PHONY: fuzz run-fuzz run-libfuzzer

# clang, unlike gcc, stops at NULL + 0, which is the end of every empty array.
LIBFUZZER_CFLAGS = $(ASAN_CFLAGS) -fno-sanitize=pointer-overflow -fsanitize=fuzzer-no-link

ENGINE ?= own
fuzz:
ifeq ($(ENGINE),own)
	@$(MAKE) $(UNDER_ASAN) run-fuzz
else ifeq ($(ENGINE),libfuzzer)
	@$(MAKE) BUILD=$(BUILD)/libfuzzer CC=clang CXX=clang++ CFLAGS='$(LIBFUZZER_CFLAGS)' run-libfuzzer
else
	$(error ENGINE is own or libfuzzer, not $(ENGINE))
endif

FUZZ_OBJECTS := $(filter-out %/main.o %/campaign.o %/libfuzzer.o,$(call objects,tools/fuzz tools/wayfare tools/load)) \
                $(BUILD)/obj/viewer.o

$(BUILD)/wayfare-fuzz: $(addprefix $(BUILD)/obj/tools/fuzz/,main.o campaign.o) $(FUZZ_OBJECTS) $(ARCHIVES)
	$(call step,LINK,$@) $(LINK) $(inputs) $(PROGRAM_LIBS) -o $@

# The C driver leaves out the checks that the one C++ file calls.
$(BUILD)/wayfare-libfuzzer: $(BUILD)/obj/tools/fuzz/libfuzzer.o $(FUZZ_OBJECTS) $(ARCHIVES)
	$(call step,LINK,$@) $(LINK) -fsanitize=fuzzer -fsanitize-link-c++-runtime $(inputs) $(PROGRAM_LIBS) -o $@

run-fuzz: $(BUILD)/wayfare-fuzz
	@mkdir -p $(BUILD)/findings && $< folder=$(BUILD)/findings $(addprefix seed=,$(SEED)) $(addprefix runs=,$(RUNS)) \
	    $(addprefix seconds=,$(SECONDS)) $(if $(REPLAY),replay=$(call quote,$(REPLAY))) $(ONLY)

# What it has learnt stays in the folder for the next run.
run-libfuzzer: FOLDER = $(BUILD)/targets/$(firstword $(ONLY))
run-libfuzzer: $(BUILD)/wayfare-libfuzzer
	@mkdir -p $(FOLDER)/corpus && WF_FUZZ_TARGET=$(call quote,$(ONLY)) WF_FUZZ_SCRATCH=$(FOLDER) $< -close_fd_mask=3 \
	    -seed=$(or $(SEED),1) $(if $(RUNS),-runs=$(RUNS),-max_total_time=$(or $(SECONDS),60)) -timeout=60 \
	    -artifact_prefix=$(call quote,$(abspath $(FOLDER))/) corpus seeds
