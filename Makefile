# make          builds build/wayfare and libwayfare
# make demo     installs what is missing, then serves the demo world and asks it two questions
# make test     installs what is missing, then runs every test

BUILD ?= build
CFLAGS ?= -O2 -g
MAKEFLAGS += -j$(shell nproc) --no-print-directory

NNG_CFLAGS := -I/opt/nng/include
NNG_LIBS := -L/opt/nng/lib -Wl,-rpath,/opt/nng/lib -lnng

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
# Fused multiply-adds would round differently from one machine to the next.
ALL_CFLAGS = -std=c11 -D_GNU_SOURCE -I. -Iinclude -pthread -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno \
             $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),-mpopcnt) $(WARNINGS) $(NNG_CFLAGS) $(CFLAGS)
LIBRARY_LIBS := -lsqlite3 -lpng -lcsv -lzstd -lxxhash -lm -pthread
PROGRAM_LIBS = $(NNG_LIBS) -lmsgpackc -ljansson $(LIBRARY_LIBS)

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))
LIBRARY_OBJECTS := $(call objects,core index grid hierarchy data api)
SERVICE_OBJECTS := $(call objects,service)
SUPPORT_OBJECTS := $(call objects,tests/support)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(shell find tests -name 'test_*.c')))

.PHONY: all unit-test clean
.SECONDARY:
all: $(BUILD)/wayfare $(BUILD)/libwayfare.a

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libwayfare.a: $(LIBRARY_OBJECTS)
$(BUILD)/libservice.a: $(SERVICE_OBJECTS)
$(BUILD)/libsupport.a: $(SUPPORT_OBJECTS)
$(BUILD)/%.a:
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/wayfare: $(call objects,tools/wayfare) $(BUILD)/libservice.a $(BUILD)/libwayfare.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(PROGRAM_LIBS) -o $@

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/libsupport.a $(BUILD)/libservice.a $(BUILD)/libwayfare.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka $(PROGRAM_LIBS) -o $@

unit-test: $(UNIT_TESTS)
	@set -e; for test in $^; do $$test; done

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
