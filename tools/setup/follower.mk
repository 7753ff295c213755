# The program by which tests/clients/test_follower.py drives the C follower.

$(BUILD)/follower-player: $(filter %/player.o,$(call objects,tests/clients/follower)) $(BUILD)/libwayfare-client.a $(BUILD)/libwayfare.a
	$(call step,LINK,$@) $(LINK) $(inputs) $(PROGRAM_LIBS) -o $@

test: $(BUILD)/follower-player
