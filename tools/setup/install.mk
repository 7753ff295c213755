# Installing, packaging, and what a release promises. See docs/installing.md.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
STRIP ?= strip --strip-debug

VERSION = $(shell sed -n 's/^.define WF_VERSION "\(.*\)"/\1/p' include/wayfare.h)
MANUALS := $(if $(call objects,tools/manual),$(addprefix $(BUILD)/manual/wayfare.,1 bash zsh fish))

.PHONY: install uninstall dist deb distcheck promises
all: $(MANUALS)

$(BUILD)/wayfare-manual: $(call objects,tools/manual) $(filter-out %/tools/wayfare/main.o,$(PROGRAM_INPUTS))
	$(call step,LINK,$@) $(LINK) $(inputs) $(PROGRAM_LIBS) -o $@

$(MANUALS): $(BUILD)/wayfare-manual
	$(call step,WRITE,$@) $< $(@F) >$@

# $(call pass,VARIABLES) hands them to a script.
pass = $(foreach name,$(1),$(name)=$(call quote,$($(name))))
without_checkout = $(call quote,$(subst $(NNG_RPATH),,$(1)))
describe_library = $(1) $(call without_checkout,$(call link_library,$(1))) $(call without_checkout,$($(1).libs)) \
                   $(call quote,$($(1).headers)) $(call quote,$($(1).about))

# Nothing is written in $(BUILD) after `all`, so `sudo make install` leaves no files of root's there.
install: all
	@$(call pass,DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR PYTHONDIR STRIP BUILD VERSION SONAME_VERSION NNG) \
	    sh tools/setup/install.sh $(call without_checkout,$(LINK) $(PROGRAM_INPUTS) $(PROGRAM_LIBS)) \
	    $(foreach name,$(LIBRARIES),$(call describe_library,$(name)))

uninstall:
	@$(call pass,DESTDIR LIBDIR) sh tools/setup/uninstall.sh

OUT ?= $(BUILD)

dist:
	@$(call pass,OUT BUILD VERSION) sh tools/setup/dist.sh

deb: all
	@MAKEFLAGS= $(call pass,OUT MAKE VERSION SONAME_VERSION LIBRARIES MAINTAINER) sh tools/setup/deb.sh

distcheck:
	@PYTHONPATH=tests/e2e $(PYTHON) -B tests/install/distcheck.py

promises: all
	@WAYFARE=$(call quote,$(abspath $(BUILD))/wayfare) PYTHONPATH=tests/e2e \
	    $(PYTHON) -B tests/promises/renew.py $(if $(filter yes,$(FORCE)),--force)
