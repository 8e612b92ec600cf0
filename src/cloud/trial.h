/* Finding out whether work fits the GPU, by trying it. */
#ifndef CLOUD_TRIAL_H
#define CLOUD_TRIAL_H

#include "object/object.h"

/* Runs the body in a job of its own, on the job's side and under its report. False if that is the
 * GPU and memory ran out; the message then says so, but the job still stands. Any other failure
 * becomes the job's. */
bool has_room_for(struct job *job, job_body *body, void *context);

#endif
