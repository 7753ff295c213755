# The public libraries. Each NAME in LIBRARIES gives NAME.objects, NAME.libs, NAME.headers and NAME.about, and gets
# an archive and a shared library here, and a pkg-config file in install.mk.

# Raised only if a program built against an earlier release would no longer run.
SONAME_VERSION := 0

# $(call link_library,NAME) lacks only the output file.
link_library = $(LINK) -shared -Wl,-soname,lib$(1).so.$(SONAME_VERSION) -Wl,--exclude-libs,ALL -Wl,--as-needed \
               -Wl,--version-script,tools/setup/exports.map $($(1).objects) $($(1).libs)

# C++ leaves global copies of inline functions in an object. An archive gets one in which they are local.
CXX_OBJECTS := $(patsubst %.cpp,$(BUILD)/obj/%.o,$(filter %.cpp,$(SOURCES)))
sealed = $(filter-out $(CXX_OBJECTS),$(1)) $(patsubst %.o,%.sealed.o,$(filter $(CXX_OBJECTS),$(1)))
OBJCOPY ?= objcopy

$(BUILD)/obj/%.sealed.o: $(BUILD)/obj/%.o
	$(call step,SEAL,$<) $(LD) -r --force-group-allocation $< -o $@ && $(OBJCOPY) -w --keep-global-symbol='wf_*' $@

define library_rules
all: $(BUILD)/lib$(1).a $(BUILD)/lib$(1).so

$(BUILD)/lib$(1).a: $(call sealed,$($(1).objects)) $(BUILD)/link.flags
	$$(call step,AR,$$@) rm -f $$@ && $$(AR) rcs $$@ $$(inputs)

$(BUILD)/lib$(1).so: $($(1).objects) $(BUILD)/link.flags tools/setup/exports.map
	$$(call step,LINK,$$@) $$(call link_library,$(1)) -o $$@ && ln -sf $$(@F) $$@.$(SONAME_VERSION)
endef
$(foreach name,$(LIBRARIES),$(eval $(call library_rules,$(name))))
