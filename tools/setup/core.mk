# libwayfare-core, here and for other machines. See docs/embedding.md.

CORE_FOLDERS := core index grid navmesh waypoints hierarchy crowd tables api
CORE_SOURCES := $(filter-out api/stored/%,$(filter $(CORE_FOLDERS:%=%/%),$(SOURCES)))

LIBRARIES += wayfare-core
wayfare-core.objects := $(CORE_SOURCES:%.c=$(BUILD)/obj/%.o)
wayfare-core.libs := -lm -pthread
wayfare-core.headers := include/wayfare.h
wayfare-core.about := Routes and crowds in worlds made from memory

.PHONY: core dll cross cross-check
core: $(BUILD)/libwayfare-core.a $(BUILD)/libwayfare-core.so
dll: $(BUILD)/windows/wayfare-core.dll

CROSS_CFLAGS ?= -O2
CROSS_FLAGS := -std=c11 -D_GNU_SOURCE -I. -Iinclude $(WARNINGS) -pipe -pthread -ffp-contract=off -fno-math-errno \
               $(CROSS_CFLAGS)
WINDOWS_CC ?= x86_64-w64-mingw32-gcc
# MinGW's isnan() has a branch that narrows its argument, and gcc warns even of a branch that is not taken.
cross.windows := $(WINDOWS_CC) -DWF_BUILDING_DLL -Wno-float-conversion
cross.aarch64 := aarch64-linux-gnu-gcc
cross_objects = $(CORE_SOURCES:%.c=$(BUILD)/$(1)/obj/%.o)
VOYAGE_SOURCES := tests/embedding/voyages.c tests/support/sample_world.c

define cross_rules
$(BUILD)/$(1)/obj/%.o: %.c tools/setup/core.mk
	$$(call step,CC,$(1)/$$<) $(cross.$(1)) $(CROSS_FLAGS) -MMD -MP -c $$< -o $$@
-include $(wildcard $(patsubst %.o,%.d,$(call cross_objects,$(1))))
endef
$(foreach machine,windows aarch64,$(eval $(call cross_rules,$(machine))))

# Threads and gcc's own helpers are linked in, so that it needs only what every Windows has.
$(BUILD)/windows/wayfare-core.dll: $(call cross_objects,windows)
	$(call step,LINK,$@) $(WINDOWS_CC) -shared -static -pthread $^ -Wl,--out-implib,$(@D)/libwayfare-core.dll.a -o $@

$(BUILD)/windows/voyages.exe: $(VOYAGE_SOURCES) $(BUILD)/windows/wayfare-core.dll
	$(call step,LINK,$@) $(WINDOWS_CC) -DWF_DLL $(CROSS_FLAGS) $(VOYAGE_SOURCES) -static $(@D)/libwayfare-core.dll.a -o $@

$(BUILD)/aarch64/voyages: $(VOYAGE_SOURCES) $(call cross_objects,aarch64)
	$(call step,LINK,$@) $(cross.aarch64) $(CROSS_FLAGS) -static $^ -lm -o $@

$(BUILD)/voyages: $(VOYAGE_SOURCES:%.c=$(BUILD)/obj/%.o) $(BUILD)/libwayfare-core.a
	$(call step,LINK,$@) $(LINK) $(inputs) $(wayfare-core.libs) -o $@

# Unoptimised, which takes under half the time. `make lockstep` tries the optimiser on aarch64.
cross: $(BUILD)/voyages
	@$(MAKE) BUILD=$(BUILD)/cross CROSS_CFLAGS='-O0 -Werror' HOST_VOYAGES=$< cross-check

cross-check: $(BUILD)/windows/voyages.exe $(BUILD)/aarch64/voyages
	@sh tests/embedding/cross.sh $(HOST_VOYAGES) $(BUILD)/aarch64/voyages $(BUILD)/windows/wayfare-core.dll
