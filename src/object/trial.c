#include "object/trial.h"

bool has_room_for(struct job *job, job_body *body, void *context)
{
    struct job trial;
    if (!job_ok(job))
        return true;
    job_begin(&trial, job->streams ? DEVICE : job->side);
    trial.time_at_home = job->time_at_home;
    trial.report = job->report;
    if (job_ok(&trial))
        body(&trial, context);
    job->report = trial.report;
    job->host_only = trial.host_only;
    GrB_Info info = job_end(&trial);
    if (info == GrB_OUT_OF_MEMORY && trial.side == DEVICE)
        return false;
    job_check(job, info);
    return true;
}

void do_at_home(struct job *job, job_body *body, void *context)
{
    struct job home;
    job_begin(&home, HOST);
    job_check(&home, job->status);
    body(&home, context);
    job_check(job, job_end(&home));
}
