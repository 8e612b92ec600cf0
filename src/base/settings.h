/* The process's settings. include/weft/settings.h says what each one means. */
#ifndef BASE_SETTINGS_H
#define BASE_SETTINGS_H

#include "weft/settings.h"

enum { SETTING_TEXT_BYTES = 4096, MOST_THREADS = 4096 };

struct settings {
    weft_backend backend;
    weft_jit jit;
    weft_strategy strategy;
    int threads;
    int trace;
    int gpu_id;
    bool blocking; /* GrB_init's mode */
    bool deterministic;
    bool wide_indices;
    bool exact_memory; /* each buffer is a new allocation of its own size */
    size_t device_memory_limit;
    char cache_dir[SETTING_TEXT_BYTES];
    char shared_cache_dir[SETTING_TEXT_BYTES];
    char pack_dir[SETTING_TEXT_BYTES]; /* empty for the one beside the library */
    char compiler[SETTING_TEXT_BYTES];
    const char *prefaces[2]; /* by side: text that goes before users' definitions, or NULL */
};

extern struct settings settings;

/* Resets every setting from the environment. An unknown value is an error that names it. */
GrB_Info settings_load(void);

GrB_Info settings_set_text(char *setting, const char *value);

#endif
