# The parts of the man page and of completion that no table holds.
EMBEDDED += src/cli/man_page_end.roff src/cli/completion.bash
