# Sanitizers, linters and strict compilers. Each variant builds in a folder of its own under $(BUILD).

THREADED_TESTS = $(patsubst %.c,$(BUILD)/%,$(shell grep -lP 'thread(?!s = 1\b)|wf_server' $(TEST_SOURCES) </dev/null)) \
                 $(wildcard tests/e2e/test_serve*.py tests/e2e/test_http.py)

ROUNDS ?= few
# Most of a short run is spent starting, and a third of that on relocations and looking up symbols.
QUICK_START = $(if $(findstring clang,$(shell $(CC) --version)),,-no-pie -static-libasan -static-libubsan)

sanitize: export WAYFARE_ROUNDS := $(ROUNDS)

ASAN_CFLAGS := -O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
# The plain bit scans get their turn here, since `make test` has tried the processor's.
UNDER_ASAN = BUILD=$(BUILD)/asan CPPFLAGS=-DWF_PORTABLE_BITS PROGRAM_LDFLAGS='$(QUICK_START)' CFLAGS='$(ASAN_CFLAGS)'

sanitize:
	@$(MAKE) $(UNDER_ASAN) test-memory
	@mkdir -p $(BUILD)/tsan
	@if echo 'int main(void) { return 0; }' | $(CC) -fsanitize=thread -x c - -o $(BUILD)/tsan/probe && \
	    $(BUILD)/tsan/probe; then \
	    $(MAKE) BUILD=$(BUILD)/tsan test-threads CFLAGS='-O1 -g1 -fsanitize=thread'; \
	else \
	    echo 'warning: ThreadSanitizer does not run on this machine, so races were not looked for.' >&2; \
	fi

.PHONY: test-memory test-threads

# The scripts of other folders try what lies round the C code, where a sanitizer has nothing to find.
test-memory: $(TESTED)
	$(RUN_TESTS) $(filter tests/e2e/%,$(SCRIPT_TESTS)) $(UNIT_TESTS)

test-threads: $(BUILD)/wayfare $(if $(call wanted,test-threads),$(THREADED_TESTS))
	$(RUN_TESTS) $(THREADED_TESTS)

# gcc finds some faults only while it optimises; clang needs no code generation to warn.
STRICT ?= gcc clang
strict:
	$(if $(filter gcc,$(STRICT)),@$(MAKE) BUILD=$(BUILD)/strict-gcc CC=gcc CXX=g++ CFLAGS='-O2 -Werror' objects)
	$(if $(filter clang,$(STRICT)),@$(MAKE) BUILD=$(BUILD)/strict-clang CC=clang CXX=clang++ CFLAGS='-O0 -Werror' objects)

LINTED := $(if $(ONLY),$(filter $(addsuffix %,$(ONLY)),$(FILES)),$(FILES))
LINTED_C := $(filter %.c %.cpp %.h,$(LINTED))
LINTED_SHELL := $(filter %.sh .ci/run,$(LINTED))
LINTED_PYTHON := $(filter %.py,$(LINTED))
LINTED_LUA := $(filter %.lua,$(LINTED))
LINTED_JAVASCRIPT := $(filter %.js,$(LINTED))
TIDY_STAMPS := $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c %.cpp,$(LINTED)))
tidy_flags = $(if $(filter %.cpp,$<),$(CXX_LANGUAGE),$(C_LANGUAGE))

.PHONY: lint-layout lint-shell lint-python lint-types lint-lua lint-javascript
lint: lint-layout lint-shell lint-python lint-types lint-lua lint-javascript $(TIDY_STAMPS)

lint-layout:
	$(if $(LINTED_C),@clang-format --dry-run --Werror $(LINTED_C))
lint-shell:
	$(if $(LINTED_SHELL),@shellcheck --external-sources $(LINTED_SHELL))
lint-python:
	$(if $(LINTED_PYTHON),@flake8 $(LINTED_PYTHON))
lint-types:
	$(if $(filter clients/python/%,$(LINTED_PYTHON)),@cd clients/python && \
	    mypy --strict --no-error-summary --cache-dir $(call quote,$(abspath $(BUILD))/mypy) wayfare examples)
lint-lua:
	$(if $(LINTED_LUA),@luacheck --std lua54 --quiet --formatter plain $(LINTED_LUA))
lint-javascript:
	$(if $(LINTED_JAVASCRIPT),@SETUP=$(SETUP) sh tools/setup/javascript/lint.sh $(LINTED_JAVASCRIPT))

# Huge pages save the analyser a tenth of its time.
$(BUILD)/lint/%.ok: export GLIBC_TUNABLES := glibc.malloc.hugetlb=1
$(BUILD)/lint/%.ok: % $(filter %/.clang-tidy,$(FILES)) .clang-tidy
	$(call step,TIDY,$<) $(CC) $(tidy_flags) -MM -MP -MT $@ -MF $(@:.ok=.d) $< && \
	    { clang-tidy --quiet $< -- $(tidy_flags) >$@ 2>&1 || { cat $@; false; }; }

format:
	@clang-format -i $(LINTED_C)

-include $(wildcard $(TIDY_STAMPS:.ok=.d))
