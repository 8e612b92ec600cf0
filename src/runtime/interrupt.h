/* Stopping a call at its thread's request. That is a failure of the job like any other. */
#ifndef RUNTIME_INTERRUPT_H
#define RUNTIME_INTERRUPT_H

#include "runtime/cpu/threads.h"
#include "runtime/job.h"
#include "weft/progress.h"

void interrupt_watch(weft_interrupt_handler *handler, void *context, double seconds);

/* Fails the job if the handler says to stop. Returns whether the job still stands. */
bool interrupt_spares(struct job *job);

/* As run_tasks, but an interrupt fails the job and leaves the remaining tasks undone. */
void run_tasks_until_interrupt(struct job *job, task_function *function, const void *context,
                               int64_t tasks, int threads);

#endif
