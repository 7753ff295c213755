# Installs what the goals need and finds the libraries. It happens while the Makefile is read, so it is over
# before the first parallel job starts.

GOALS := $(or $(MAKECMDGOALS),all)
wanted = $(filter $(1),$(GOALS))
PACKAGE_GROUPS := $(if $(filter-out clean uninstall dist format lockstep core dll cross-check,$(GOALS)),build) \
                  $(if $(call wanted,%test test-% distcheck promises soak sanitize lint strict objects $(BUILD)/tests/%),test) \
                  $(if $(call wanted,test distcheck),scripts) $(if $(call wanted,deb test distcheck),deb) \
                  $(if $(call wanted,lint format),format) $(call wanted,lint strict lockstep) \
                  $(if $(call wanted,run-libfuzzer),fuzzer) $(call wanted,core) \
                  $(if $(call wanted,dll cross),windows) $(if $(call wanted,cross),lockstep)

# `make -n` changes nothing.
SETUP ?= $(if $(findstring n,$(filter-out -%,$(firstword $(MAKEFLAGS)))),no,yes)

# $(call setup,SCRIPT ARGUMENTS) gives the script's output, and stops make if it fails.
setup = $(shell SETUP=$(SETUP) CC=$(call quote,$(CC)) CXX=$(call quote,$(CXX)) CPPFLAGS=$(call quote,$(CPPFLAGS)) \
        sh tools/setup/$(1))$(if $(filter 0,$(.SHELLSTATUS)),,$(error Set-up failed; see above))

$(call setup,packages.sh $(PACKAGE_GROUPS) >&2)

ifneq ($(filter build,$(PACKAGE_GROUPS)),)
NNG_LIBS := -lnng
NNG := $(call setup,nng.sh $(if $(call wanted,install deb test),licences))
ifeq ($(NNG),private)
NNG_CFLAGS := -isystem .deps/nng/include
NNG_RPATH := -Xlinker -rpath -Xlinker $(call quote,$(CURDIR)/.deps/nng/lib)
NNG_LIBS := -L.deps/nng/lib $(NNG_RPATH) -lnng
endif

# msgpack-c changed its pkg-config name, and its library's, in version 6.
MSGPACK := $(shell pkg-config --exists msgpack-c && echo msgpack-c || echo msgpack)
MSGPACK_LIBS := $(shell pkg-config --libs $(MSGPACK))
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(MSGPACK)))
endif

ifneq ($(filter test,$(PACKAGE_GROUPS)),)
PYTHON := $(call setup,python.sh)
endif
