# make           builds build/wayfare and libwayfare
# make demo      serves the demo world and asks it two questions
# make install   installs under PREFIX; also uninstall, dist, deb and distcheck. See docs/installing.md
# make test      runs every test
# make bench     measures a generated world, or SOURCE=folder
# make sanitize  runs the tests under the sanitizers
# make fuzz      feeds every parser damaged input, under the sanitizers
# make soak      checks a million answers from a server amid edits, reloads and dying clients
# make lint      checks the formatting and runs the linters; ONLY=path narrows it
# make format    formats the C sources
# make strict    compiles with gcc and clang, warnings as errors
# make lockstep  compares crowds' hashes across compilers and processors
# make core      builds libwayfare-core alone, and `make dll` builds it for Windows
# make cross     checks the core as a Windows DLL and on aarch64
#
# Each installs what it lacks, unless SETUP=no. V=1 shows the commands. See docs/building.md.

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)

MAKEFLAGS += --no-print-directory --no-builtin-rules
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || echo 2)
endif
.DELETE_ON_ERROR:
.PHONY: all demo test unit-test bench soak sanitize lint format strict objects clean FORCE

all: $(BUILD)/wayfare

quote = '$(subst ','\'',$(1))'
ifeq ($(V),1)
step = mkdir -p $(@D) &&
else
step = @printf '  %-5s %s\n' $(1) $(2) && mkdir -p $(@D) &&
endif

include tools/setup/setup.mk

# ---- Sources, found by folder ----

LIBRARY_FOLDERS := core unicode index grid navmesh waypoints hierarchy crowd tables data api
FILES := $(sort $(shell find $(wildcard include $(LIBRARY_FOLDERS) service clients tools tests .ci) -type f))
SOURCES := $(filter %.c %.cpp,$(FILES))

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(filter $(addsuffix /%,$(1)),$(SOURCES))))
OBJECTS := $(patsubst %,$(BUILD)/obj/%.o,$(basename $(SOURCES)))
TEST_SOURCES := $(foreach file,$(filter tests/%.c,$(SOURCES)),$(if $(filter test_%,$(notdir $(file))),$(file)))
UNIT_TESTS := $(TEST_SOURCES:%.c=$(BUILD)/%)
VIEWER_FILES := $(sort $(wildcard $(addprefix tools/viewer/*.,html css js svg)))
SCRIPT_TESTS := $(wildcard tests/test_*.py tests/*/test_*.py)

# ---- Flags ----

PREPROCESS := -D_GNU_SOURCE -I. -Iinclude $(NNG_CFLAGS) $(PACKAGE_CFLAGS) $(CPPFLAGS)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wformat=2
C_LANGUAGE := -std=c11 $(PREPROCESS) $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
CXX_LANGUAGE := -std=c++17 $(PREPROCESS) $(WARNINGS)
# Fused multiply-adds would round differently from one machine to the next.
CODE := -pthread -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno \
        $(if $(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null)),-mpopcnt)

COMPILE_C = $(CC) $(C_LANGUAGE) $(CODE) $(CFLAGS)
COMPILE_CXX = $(CXX) $(CXX_LANGUAGE) $(CODE) $(CXXFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)
LIBRARY_LIBS := -lsqlite3 -lpng -lcsv -lexpat -lzip -lz -lutf8proc -lzstd -lxxhash -ljansson -lRecast -lstdc++ -lm -pthread $(LDLIBS)
PROGRAM_LIBS := $(PROGRAM_LDFLAGS) $(NNG_LIBS) $(MSGPACK_LIBS) -lmicrohttpd -lnats -lgnutls $(LIBRARY_LIBS)
# Detour is only something to compare with, so the product never links it.
BASELINE_LIBS := -lDetour
# There are many test programs, and gold links one in less than half the time.
LINK_TEST := $(CC) $(if $(shell command -v ld.gold),-fuse-ld=gold) $(CFLAGS) $(LDFLAGS)

# Each of these files is rewritten when its text changes, so a new flag or a deleted source is noticed.
compile.text = $(strip $(COMPILE_C) $(COMPILE_CXX))
link.text = $(strip $(LINK) $(BASELINE_LIBS) $(PROGRAM_LIBS) $(SOURCES))
viewer.text = $(strip files $(VIEWER_FILES))
ifneq ($(strip $(file <$(BUILD)/compile.flags)),$(compile.text))
$(BUILD)/compile.flags: FORCE
endif
ifneq ($(strip $(file <$(BUILD)/link.flags)),$(link.text))
$(BUILD)/link.flags: FORCE
endif
ifneq ($(strip $(file <$(BUILD)/viewer.flags)),$(viewer.text))
$(BUILD)/viewer.flags: FORCE
endif
$(BUILD)/compile.flags $(BUILD)/link.flags $(BUILD)/viewer.flags: $(BUILD)/%.flags:
	@mkdir -p $(@D) && printf '%s\n' $(call quote,$($*.text)) >$@

# ---- Building ----

inputs = $(filter %.o %.a,$^)
ARCHIVES := $(BUILD)/libwayfare-client.a $(BUILD)/libservice.a $(BUILD)/libwayfare.a

objects: $(OBJECTS)

$(BUILD)/obj/%.o: %.c $(BUILD)/compile.flags
	$(call step,CC,$<) $(COMPILE_C) $(OWN_FLAGS) -MMD -MP -c $< -o $@

# The plain references are slow by design, and under a sanitizer would take most of the time of the tests.
$(BUILD)/obj/tests/support/plain_%.o: OWN_FLAGS := $(if $(findstring -fsanitize,$(CFLAGS)),-O2 -fno-sanitize=all)

$(BUILD)/obj/%.o: %.cpp $(BUILD)/compile.flags
	$(call step,CXX,$<) $(COMPILE_CXX) -MMD -MP -c $< -o $@

$(BUILD)/viewer.c: tools/setup/embed.sh $(VIEWER_FILES) $(BUILD)/viewer.flags
	$(call step,EMBED,tools/viewer) sh $< $(VIEWER_FILES) >$@

$(BUILD)/obj/viewer.o: $(BUILD)/viewer.c service/net/http/http.h $(BUILD)/compile.flags
	$(call step,CC,$<) $(COMPILE_C) -c $< -o $@

$(BUILD)/libservice.a: $(call objects,service)
$(BUILD)/libsupport.a: $(call objects,tests/support)
$(BUILD)/libservice.a $(BUILD)/libsupport.a: $(BUILD)/link.flags
	$(call step,AR,$@) rm -f $@ && $(AR) rcs $@ $(inputs)

LIBRARIES := wayfare
wayfare.objects := $(call objects,$(LIBRARY_FOLDERS))
wayfare.libs := $(LIBRARY_LIBS)
wayfare.headers := include/wayfare.h
wayfare.about := Routes, movement checks and crowds across a whole game world

PROGRAM_INPUTS := $(call objects,tools/wayfare tools/load) $(if $(VIEWER_FILES),$(BUILD)/obj/viewer.o) $(ARCHIVES)
$(BUILD)/wayfare: $(PROGRAM_INPUTS)
	$(call step,LINK,$@) $(LINK) $(inputs) $(PROGRAM_LIBS) -o $@

$(BUILD)/wayfare-bench: $(call objects,tools/bench tools/load) $(ARCHIVES)
	$(call step,LINK,$@) $(LINK) $(inputs) $(BASELINE_LIBS) $(PROGRAM_LIBS) -o $@

$(BUILD)/tests/api/test_ordered: LINK_TEST += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
$(UNIT_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/libsupport.a $(ARCHIVES)
	$(call step,LINK,$@) $(LINK_TEST) $(inputs) -lcmocka $(BASELINE_LIBS) $(PROGRAM_LIBS) -o $@

clean:
	rm -rf $(BUILD)

-include $(wildcard $(OBJECTS:.o=.d))

# ---- Running ----

demo: $(BUILD)/wayfare
	@sh tools/demo.sh $(BUILD)/wayfare $(BUILD)/demo.db

bench: $(BUILD)/wayfare $(BUILD)/wayfare-bench
	@$(BUILD)/wayfare-bench --program $(BUILD)/wayfare --work $(BUILD)/bench \
	    $(if $(SOURCE),--source $(call quote,$(SOURCE))) $(BENCH)

soak: $(BUILD)/wayfare
	@WAYFARE=$(call quote,$(abspath $<)) PYTHONPATH=tests/e2e $(PYTHON) -B tests/soak/soak.py \
	    $(addprefix --requests=,$(REQUESTS)) $(addprefix --seed=,$(SEED)) $(addprefix --seconds=,$(SECONDS))

RUN_TESTS = @WAYFARE=$(call quote,$(abspath $(BUILD))/wayfare) $(PYTHON) tests/run.py

TESTED := all $(BUILD)/wayfare-bench $(UNIT_TESTS)

test: $(TESTED)
	$(RUN_TESTS) $(SCRIPT_TESTS) $(UNIT_TESTS)

unit-test: $(UNIT_TESTS)
	$(RUN_TESTS) $(UNIT_TESTS)

include tools/setup/checks.mk
include tools/setup/fuzz.mk
include tools/setup/lockstep.mk
include tools/setup/client.mk
include tools/setup/core.mk
include tools/setup/follower.mk

# These come last, since the fragments above may declare libraries.
include tools/setup/libraries.mk
include tools/setup/install.mk
