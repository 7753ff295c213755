# Crowds must give the same hashes whatever compiles and runs them. See tests/lockstep/compare.sh.

LOCKSTEP_SOURCES := $(filter crowd/%.c core/array.c core/jobs.c tests/lockstep/%.c,$(SOURCES))
LOCKSTEP_BUILDS := gcc-O0 gcc-O3 clang-O0 clang-O3 aarch64
lockstep.gcc-O0 := gcc -O0
lockstep.gcc-O3 := gcc -O3
lockstep.clang-O0 := clang -O0
lockstep.clang-O3 := clang -O3
lockstep.aarch64 := aarch64-linux-gnu-gcc -O2 -static

$(BUILD)/lockstep/%/hashes.txt: $(filter include/% core/% crowd/% tests/lockstep/%.c tools/setup/lockstep.mk,$(FILES))
	$(call step,RUN,$(@D)) $(lockstep.$*) -std=c11 -D_GNU_SOURCE -I. -Iinclude -pthread $(LOCKSTEP_SOURCES) \
	    -o $(@D)/battles && $(if $(filter aarch64,$*),qemu-aarch64) $(@D)/battles >$@

.PHONY: lockstep
lockstep: $(LOCKSTEP_BUILDS:%=$(BUILD)/lockstep/%/hashes.txt)
	@RENEW=$(RENEW) sh tests/lockstep/compare.sh tests/lockstep/hashes.txt $^
