/* Finding out whether work fits the GPU, by trying it. */
#ifndef OBJECT_TRIAL_H
#define OBJECT_TRIAL_H

#include "object/object.h"

/* Runs the body in a job of its own, under the job's report: on the job's side, or on the GPU if
 * the job streams. False if the GPU's memory ran out; the message then says so, but the job still
 * stands. Any other failure becomes the job's. */
bool has_room_for(struct job *job, job_body *body, void *context);

#endif
