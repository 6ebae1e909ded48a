// Unicorn and Capstone are loaded on first use: linking them would slow every command's start, and
// tie the program to libraries that most users never need.
#pragma once

#include "base/library.h"

#include <capstone/capstone.h>
#include <unicorn/unicorn.h>

// clang-format off
#define UNICORN_FUNCTIONS(each)                                                                    \
    each(uc_open) each(uc_close) each(uc_ctl) each(uc_strerror) each(uc_mem_map_ptr)               \
    each(uc_hook_add) each(uc_reg_read) each(uc_reg_write) each(uc_emu_start) each(uc_emu_stop) \
    each(uc_mem_protect)
#define CAPSTONE_FUNCTIONS(each)                                                                   \
    each(cs_open) each(cs_close) each(cs_option) each(cs_disasm) each(cs_free) each(cs_reg_name)
// clang-format on

typedef struct {
    UNICORN_FUNCTIONS(LIBRARY_MEMBER)
    CAPSTONE_FUNCTIONS(LIBRARY_MEMBER)
} Libraries;

// They stay loaded. Any thread may call this.
bool libraries_load(Libraries *libraries, Error *error);
