# make install     into $(DESTDIR)$(PREFIX)
# make uninstall   with the same PREFIX and DESTDIR
# make deb         $(BUILD)/wavetank_VERSION_ARCH.deb, after installing the packages that it needs

PREFIX ?= /usr/local

.PHONY: install uninstall deb deb-file

# Through the environment, so that the shell never reads a path as code.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)

install: $(BUILD)/wavetank
	@scripts/package/install-files $<
	$(if $(HAVE_ARM),,@echo "It has no ARM profiles. For those, run scripts/install-packages arm, then this again." >&2)

uninstall:
	@scripts/package/install-files --remove

# A second make, since the first looked for the ARM packages before they came.
deb:
	@scripts/install-packages build arm deb
	@$(MAKE) --no-print-directory deb-file

deb-file: $(BUILD)/wavetank
	@CC='$(CC)' scripts/package/make-deb $<
