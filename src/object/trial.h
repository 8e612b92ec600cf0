/* Jobs within a job: to find out whether work fits the GPU, or to do it on the host. */
#ifndef OBJECT_TRIAL_H
#define OBJECT_TRIAL_H

#include "object/object.h"

/* Runs the body in a job of its own, under the job's report: on the job's side, or on the GPU if
 * the job streams. False if the GPU's memory ran out; the message then says so, but the job still
 * stands. Any other failure becomes the job's. */
bool has_room_for(struct job *job, job_body *body, void *context);

/* Runs the body in a job of its own on the host. The two jobs share any failure, old or new. */
void do_at_home(struct job *job, job_body *body, void *context);

#endif
