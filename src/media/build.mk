# Assimp is loaded at run time, by the name of the release whose headers are installed.
FEATURES += -DASSIMP_LIBRARY=libassimp.so.$(firstword $(subst ., ,$(shell $(PKG_CONFIG) --modversion assimp)))

# The font is compiled in, so that text is the same whatever fonts a machine has.
FONT_FOLDER ?= /usr/share/fonts/truetype/dejavu
$(BUILD)/src/media/font.o: CPPFLAGS += -DFONT_FOLDER='"$(FONT_FOLDER)"'
