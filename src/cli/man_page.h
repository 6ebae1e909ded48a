// The man page, made from the tables of commands and options.
#pragma once

// As roff, on stdout.
void man_page_print(void);
