# Assimp is loaded at run time, by the name of the release whose headers are installed.
FEATURES += -DASSIMP_LIBRARY=libassimp.so.$(firstword $(subst ., ,$(shell $(PKG_CONFIG) --modversion assimp)))

# libavcodec finds these in the program before it finds them in x264; see x264_tap.h.
LIBRARIES += '-Wl,--export-dynamic-symbol=x264_encoder_*'
$(BUILD)/tests/media/test_image: LIBRARIES += $(shell $(PKG_CONFIG) --libs libavcodec)

# The font is compiled in, so that text is the same whatever fonts a machine has.
FONT_FOLDER ?= /usr/share/fonts/truetype/dejavu
$(BUILD)/src/media/font.o: CPPFLAGS += -DFONT_FOLDER='"$(FONT_FOLDER)"'
