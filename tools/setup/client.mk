# libwayfare-client, and its example. Beside its own sources it takes those that it shares with the server.

CLIENT_SHARES := core/answers core/arena core/array core/error core/text api/sized service/net/address \
                 service/net/secrets service/net/tls service/ops/tokens \
                 service/ops/pack service/ops/unpack service/ops/wording

LIBRARIES += wayfare-client
wayfare-client.objects := $(filter-out $(call objects,clients/c/examples),$(call objects,clients/c)) \
                          $(filter $(CLIENT_SHARES:%=$(BUILD)/obj/%.o),$(OBJECTS))
wayfare-client.libs := $(NNG_LIBS) $(MSGPACK_LIBS) -lm -pthread
wayfare-client.headers := include/wayfare.h include/wayfare_client.h
wayfare-client.about := Asks Wayfare servers for routes, and sends them edits

# Linked with the client alone, which shows that it needs nothing more.
$(BUILD)/example-route: $(filter %/route.o,$(call objects,clients/c/examples)) $(BUILD)/libwayfare-client.a
	$(call step,LINK,$@) $(LINK) $(inputs) $(wayfare-client.libs) -o $@

# The tests run these.
$(filter $(BUILD)/tests/clients/%,$(UNIT_TESTS)): | $(BUILD)/wayfare
test test-memory: $(BUILD)/example-route

test-threads: export TSAN_OPTIONS := suppressions="$(CURDIR)/tests/support/threads.supp":$(TSAN_OPTIONS)
